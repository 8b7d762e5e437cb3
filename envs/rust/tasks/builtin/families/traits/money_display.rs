//! # Show an amount
//! Implement `Display` for an amount in cents: a `-` if it is negative, then {SYMBOL}, the whole units,
//! {POINT}, and the cents in two digits.
//@ easy test
//@ broken: f: &mut fmt::Formatter ~> f: &fmt::Formatter
//@ wrong: {:02} ~> {}
//@ requires display: the amount must be shown by an implementation of `Display`

use std::fmt;

const SYMBOL: char = '$'; // or '€' or '£'
const POINT: char = '.'; // or ','

pub struct Money(pub i64);

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        write!(f, "{sign}{SYMBOL}{}{POINT}{:02}", self.0.abs() / 100, self.0.abs() % 100)
    }
}

fn check(cents: i64) -> String {
    Money(cents).to_string()
}

fn input(g: &mut Gen) -> impl Debug {
    g.int(-3..30) * 100 + if g.one_in(3) { g.int(0..10) } else { g.int(0..100) }
}

fn probe_display() -> bool {
    format!("{}", Money(-1205)) == Money(-1205).to_string()
}
