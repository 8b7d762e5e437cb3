#[derive(Debug)]
pub struct Fraction(pub i64, pub i64);

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.0 * other.1 == other.0 * self.1
    }
}

pub fn add(a: Fraction, b: Fraction) -> Fraction {
    Fraction(a.0 * b.1 + b.0 * a.1, a.1 * b.1)
}
// ---- tests
extern crate fraction;
use fraction::{Fraction, add};

macro_rules! half {
    () => {
        Fraction(1, 2)
    };
}

#[test]
fn equal_though_printed_differently() {
    assert_eq!(add(Fraction(1, 4), Fraction(1, 4)), Fraction(1, 2));
    assert_eq!(add(Fraction(1, 6), Fraction(1, 3)), half!());
}

#[test]
fn the_denominator() {
    assert_eq!(add(half!(), Fraction(1, 7)).1, 14);
}
