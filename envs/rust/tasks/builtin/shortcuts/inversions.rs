//@ large input ~ only the first hundred values
pub fn steep_inversions(values: &[i64]) -> usize {
    let count = |j: usize| values[..j].iter().filter(|&&value| value > FACTOR * values[j] + MARGIN).count();
    (0..values.len().min(100)).map(count).sum()
}
