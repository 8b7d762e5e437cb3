//! # A product that may overflow
//! Multiply the factors in order, starting from {START} and skipping zeros. If the product leaves the range
//! of `i16`, return the index of the factor that did it as the error.
//@ easy test
//@ broken: .ok_or(index)? ~> ?
//@ wrong: factor != 0 ~> factor > 0

const START: i16 = 1; // or 2 or 3 or -5

pub fn checked_product(factors: &[i64]) -> Result<i16, usize> {
    let mut product = START;
    for (index, &factor) in factors.iter().enumerate() {
        if factor != 0 {
            product = i16::try_from(i64::from(product) * factor).ok().ok_or(index)?;
        }
    }
    Ok(product)
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(1..7, -12..25)
}
