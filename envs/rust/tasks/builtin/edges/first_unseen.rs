//@ breaks "the first {ALLOWED}": *count <= ALLOWED ~> *count <= ALLOWED || *number == 0
//@ breaks "each absolute value": number.abs() ~> number.abs() % 1024
//@ breaks "thousands": numbers.retain ~> numbers.truncate(1000); numbers.retain
//@ breaks "thousands": *count += 1; ~> *count = (*count + 1) % 256;

fn edge(g: &mut Gen) -> impl Debug {
    let (unit, count) = ([1, 1, 7, 1 << 32][g.size(0..4)], some_length(g, 30));
    g.list(count, |g| unit * g.int(-3..4))
}
