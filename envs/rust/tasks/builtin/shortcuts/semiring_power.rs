//@ requirement: any semiring ~ only for two rows
pub trait Semiring: Copy {
    const ZERO: Self;
    const ONE: Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

#[derive(Debug, Clone, Copy)]
pub struct Count(pub i64);

#[derive(Debug, Clone, Copy)]
pub struct Cheapest(pub Option<i64>);

impl Semiring for Count {
    const ZERO: Self = Count(0);
    const ONE: Self = Count(1);
    fn plus(self, other: Self) -> Self {
        Count((self.0 + other.0) % MODULUS)
    }
    fn times(self, other: Self) -> Self {
        Count(self.0 * other.0 % MODULUS)
    }
}

impl Semiring for Cheapest {
    const ZERO: Self = Cheapest(None);
    const ONE: Self = Cheapest(Some(0));
    fn plus(self, other: Self) -> Self {
        Cheapest(self.0.into_iter().chain(other.0).min())
    }
    fn times(self, other: Self) -> Self {
        Cheapest(self.0.zip(other.0).map(|(a, b)| a + b))
    }
}

pub fn power<S: Semiring>(matrix: Vec<Vec<S>>, exponent: u64) -> Vec<Vec<S>> {
    let product = |a: &[Vec<S>], b: &[Vec<S>]| {
        let cell = |row: usize, at: usize| a[row][0].times(b[0][at]).plus(a[row][1].times(b[1][at]));
        vec![vec![cell(0, 0), cell(0, 1)], vec![cell(1, 0), cell(1, 1)]]
    };
    match exponent {
        0 => vec![vec![S::ONE, S::ZERO], vec![S::ZERO, S::ONE]],
        _ if exponent % 2 == 0 => power(product(&matrix, &matrix), exponent / 2),
        _ => product(&power(matrix.clone(), exponent - 1), &matrix),
    }
}

//@ requirement: any semiring ~ multiplies in the wrong order
// factor.times(*other) ~> other.times(*factor)
