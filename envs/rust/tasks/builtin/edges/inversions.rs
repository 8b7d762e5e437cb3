//@ breaks "Count the pairs": FACTOR * value + MARGIN ~> FACTOR * value.abs() + MARGIN
//@ breaks "thousands": &mut values.to_vec() ~> &mut values[..values.len().min(1000)].to_vec()

fn edge(g: &mut Gen) -> impl Debug {
    some_numbers(g, 30, HUGE)
}
