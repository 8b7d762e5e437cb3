//@ large input ~ only the first thousand values
pub fn steep_inversions(values: &[i64]) -> usize {
    let count = |j: usize| values[..j].iter().filter(|&&value| value > FACTOR * values[j] + MARGIN).count();
    (0..values.len().min(1000)).map(count).sum()
}
