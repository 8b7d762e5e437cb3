//@ breaks "the last may be shorter": numbers.chunks ~> numbers.rchunks
//@ breaks "the squares": n * n ~> n * n.abs()
//@ breaks "in the order of the chunks": workers.into_iter() ~> workers.into_iter().rev()
//@ breaks "add up": n * n ~> (*n as f64).powi(2) as i64

fn edge(g: &mut Gen) -> impl Debug {
    let (count, values) = (short_length(g, 24), scale(g, 1_000_000_000));
    g.ints(count, values)
}
