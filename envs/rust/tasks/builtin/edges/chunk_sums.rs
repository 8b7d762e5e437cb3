//@ breaks "the last may be shorter": numbers.chunks ~> numbers.rchunks
//@ breaks "the squares": n * n ~> n * n.abs()
//@ breaks "in the order of the chunks": workers.into_iter() ~> workers.into_iter().rev()

fn edge(g: &mut Gen) -> impl Debug {
    some_numbers(g, 24, 1_000_000)
}
