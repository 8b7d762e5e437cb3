//! # Limit repeats
//! Keep only the first {ALLOWED} occurrences of each absolute value, in order. There may be thousands of
//! numbers.
//@ normal test
//@ broken: let mut seen ~> let seen
//@ wrong: number.abs() ~> *number
//@ size: There may be thousands of numbers

use std::collections::HashMap;

const ALLOWED: usize = 2; // or 3 or 4

pub fn limit_repeats(mut numbers: Vec<i64>) -> Vec<i64> {
    let mut seen: HashMap<i64, usize> = HashMap::new();
    numbers.retain(|number| {
        let count = seen.entry(number.abs()).or_default();
        *count += 1;
        *count <= ALLOWED
    });
    numbers
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(6..15, -2..3)
}

fn large(g: &mut Gen) -> impl Debug {
    [g.ints(7000..7001, -1500..1500), g.ints(600..601, -1..2)].concat()
}
