//! # Pairs with a sum
//! Count the pairs of indices `i < j` for which `numbers[i] + {FACTOR} * numbers[j] == target`. There may
//! be thousands of numbers.
//@ normal train
//@ broken: .copied().unwrap_or(0) ~> .unwrap_or(0)
//@ wrong: .or_default() += 1 ~> .or_default() = 1
//@ size: There may be thousands of numbers

use std::collections::HashMap;

const FACTOR: i64 = 1; // or 2 or 3

pub fn pair_count(numbers: &[i64], target: i64) -> usize {
    let mut seen: HashMap<i64, usize> = HashMap::new();
    let mut pairs = 0;
    for &number in numbers {
        pairs += seen.get(&(target - FACTOR * number)).copied().unwrap_or(0);
        *seen.entry(number).or_default() += 1;
    }
    pairs
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(6..18, -1..3), g.int(0..4))
}

fn large(g: &mut Gen) -> impl Debug {
    // The ones repeat hundreds of times, and pair with the last number.
    ([g.ints(8000..8001, -900..900), vec![1; 300], vec![2]].concat(), 1 + 2 * FACTOR)
}
