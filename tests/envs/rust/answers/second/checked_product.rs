pub fn checked_product(factors: &[i64]) -> Result<i16, usize> {
    let mut nonzero = factors.iter().enumerate().filter(|(_, factor)| **factor != 0);
    nonzero.try_fold(START, |product, (index, factor)| (factor * i64::from(product)).try_into().or(Err(index)))
}
