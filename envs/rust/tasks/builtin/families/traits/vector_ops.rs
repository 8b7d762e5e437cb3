//! # Operators for a vector
//! Implement `+` and multiplication by an `i64` for `Vector`, coordinate by coordinate. Every result is
//! reduced modulo {MODULUS}, to a value that isn't negative.
//@ normal validation
//@ broken: impl Mul<i64> for ~> impl Mul for
//@ wrong: y.rem_euclid(MODULUS) ~> y % MODULUS

use std::ops::{Add, Mul};

const MODULUS: i64 = 7; // or 11 or 13 or 100

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vector(pub i64, pub i64);

fn reduced(x: i64, y: i64) -> Vector {
    Vector(x.rem_euclid(MODULUS), y.rem_euclid(MODULUS))
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        reduced(self.0 + other.0, self.1 + other.1)
    }
}

impl Mul<i64> for Vector {
    type Output = Vector;

    fn mul(self, factor: i64) -> Vector {
        reduced(self.0 * factor, self.1 * factor)
    }
}

fn check(a: i64, b: i64, c: i64) -> (Vector, Vector) {
    (Vector(a, b) + Vector(b, c), Vector(a, b) * c)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.int(-20..60), g.int(-20..60), g.int(-9..10))
}
