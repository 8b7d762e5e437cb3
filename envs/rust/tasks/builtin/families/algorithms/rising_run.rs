//! # The longest climb
//! Choose as many values as you can, in their order, so that each is at least {RISE} above the one chosen
//! before it. Return how many that is, and the least value on which such a choice can end (0 for an empty
//! list). There may be thousands of values.
//@ hard validation
//@ broken: |&end| end + RISE ~> |&&end| end + RISE
//@ wrong: (*end).min(value) ~> value.max(*end)
//@ size: There may be thousands of values
//@ slack: 2

const RISE: i64 = 1; // or 2 or 3 or 4

pub fn longest_climb(values: &[i64]) -> (usize, i64) {
    // The least value that ends a climb of each length.
    let mut ends: Vec<i64> = Vec::new();
    for &value in values {
        let length = ends.partition_point(|&end| end + RISE <= value);
        match ends.get_mut(length) {
            Some(end) => *end = (*end).min(value),
            None => ends.push(value),
        }
    }
    let last = ends.last().copied().unwrap_or(0);
    (ends.len(), last)
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(0..15, 0..30)
}

fn large(g: &mut Gen) -> impl Debug {
    g.ints(7000..7001, 0..100000)
}
