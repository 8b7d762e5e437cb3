//@ breaks "multiples of": n % DIVISOR == 0 ~> n != 0 && n % DIVISOR == 0

fn edge(g: &mut Gen) -> impl Debug {
    some_numbers(g, 16, HUGE)
}
