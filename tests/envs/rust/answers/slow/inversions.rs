pub fn steep_inversions(values: &[i64]) -> usize {
    (0..values.len()).map(|j| values[..j].iter().filter(|&&v| v > FACTOR * values[j] + MARGIN).count()).sum()
}
