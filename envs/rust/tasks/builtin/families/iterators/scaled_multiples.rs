//! # Scaled multiples
//! Keep the numbers that are multiples of {DIVISOR}, in order, and multiply each by {SCALE}.
//@ easy train
//@ broken: .collect() ~> .collect::<Vec<&i64>>()
//@ wrong: == 0 ~> <= 0

const DIVISOR: i64 = 3; // or 2 or 4
const SCALE: i64 = 10; // or 7 or -2

pub fn scaled_multiples(numbers: &[i64]) -> Vec<i64> {
    numbers.iter().filter(|&&n| n % DIVISOR == 0).map(|n| n * SCALE).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(2..9, -20..21)
}
