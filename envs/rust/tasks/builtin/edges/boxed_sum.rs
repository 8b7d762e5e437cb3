//@ breaks "a list of the values": .rev() ~> .rev().filter(|&&value| value != 0)
//@ breaks "the first multiplied by 1": (0, 1) ~> (0, STEP + 1)

fn edge(g: &mut Gen) -> impl Debug {
    some_numbers(g, 16, HUGE)
}
