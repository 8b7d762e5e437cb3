//! # One power for two algebras
//! `Count` adds and multiplies modulo {MODULUS}. `Cheapest` has the minimum for `plus` and addition for
//! `times`, with `None` as infinity. `power` raises a square matrix over any `Semiring` to an exponent,
//! which may be in the billions.
//@ expert train
//@ broken: pub trait Semiring: Copy ~> pub trait Semiring: Sized
//@ wrong: const ONE: Self = Cheapest(Some(0)) ~> const ONE: Self = Cheapest(Some(1))
//@ size: an exponent, which may be in the billions
//@ requires any_semiring: `power` must raise a square matrix of any size over any `Semiring`

const MODULUS: i64 = 1009; // or 97 or 10007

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
        Cheapest(match (self.0, other.0) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        })
    }

    fn times(self, other: Self) -> Self {
        Cheapest(self.0.zip(other.0).map(|(a, b)| a + b))
    }
}

fn product<S: Semiring>(left: &[Vec<S>], right: &[Vec<S>]) -> Vec<Vec<S>> {
    let mut result = vec![vec![S::ZERO; left.len()]; left.len()];
    for (row, factors) in result.iter_mut().zip(left) {
        for (factor, others) in factors.iter().zip(right) {
            for (cell, other) in row.iter_mut().zip(others) {
                *cell = cell.plus(factor.times(*other));
            }
        }
    }
    result
}

pub fn power<S: Semiring>(mut matrix: Vec<Vec<S>>, mut exponent: u64) -> Vec<Vec<S>> {
    let mut result = vec![vec![S::ZERO; matrix.len()]; matrix.len()];
    for (index, row) in result.iter_mut().enumerate() {
        row[index] = S::ONE;
    }
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = product(&result, &matrix);
        }
        matrix = product(&matrix, &matrix);
        exponent >>= 1;
    }
    result
}

fn check(cells: &[i64], exponent: u64) -> (Vec<Count>, Vec<Cheapest>) {
    let counts = cells.chunks(2).map(|row| vec![Count(row[0]), Count(row[1])]).collect();
    let cost = |cell: i64| Cheapest((cell > 0).then_some(cell));
    let costs = cells.chunks(2).map(|row| vec![cost(row[0]), cost(row[1])]).collect();
    (power(counts, exponent).concat(), power(costs, exponent).concat())
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(4..5, 0..7), g.int(0..14))
}

fn large(g: &mut Gen) -> impl Debug {
    (g.ints(4..5, 1..7), 9_000_000_000u64)
}

fn probe_any_semiring() -> bool {
    // Which of two places lead to which, as a bit for each pair. Here the order of `times` matters.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    struct Reach(u8);
    impl Semiring for Reach {
        const ZERO: Self = Reach(0);
        const ONE: Self = Reach(0b1001);
        fn plus(self, other: Self) -> Self {
            Reach(self.0 | other.0)
        }
        fn times(self, other: Self) -> Self {
            Reach(((self.0 & 0b0101) * (other.0 & 0b11)) | ((self.0 >> 1 & 0b0101) * (other.0 >> 2)))
        }
    }
    // The matrix that goes so many places round a ring.
    let turn = |size: usize, places: usize| {
        let mut matrix = vec![vec![Reach(0); size]; size];
        for row in 0..size {
            matrix[row][(row + places) % size] = Reach(0b1001);
        }
        matrix
    };
    let there_and_back = vec![vec![Reach(0), Reach(0b0010)], vec![Reach(0b0100), Reach(0)]];
    [1, 3, 9].into_iter().all(|size| power(turn(size, 1), 5) == turn(size, 5))
        && power(there_and_back, 2)[0][0] == Reach(0b0001)
}
