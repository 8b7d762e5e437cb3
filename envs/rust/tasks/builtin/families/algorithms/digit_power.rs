//! # Digit powers
//! Write the number in base {BASE}, raise each digit to the power {POWER}, and add the results up.
//@ easy train
//@ broken: (mut number: u64) ~> (number: u64)
//@ wrong: number > 0 ~> number >= BASE

const BASE: u64 = 10; // or 7 or 16
const POWER: u32 = 2; // or 3

pub fn digit_power(mut number: u64) -> u64 {
    let mut sum = 0;
    while number > 0 {
        sum += (number % BASE).pow(POWER);
        number /= BASE;
    }
    sum
}

fn input(g: &mut Gen) -> impl Debug {
    let limit = 10i64.pow(g.size(1..8) as u32);
    g.int(0..limit)
}
