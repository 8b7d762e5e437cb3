pub fn pair_count(numbers: &[i64], target: i64) -> usize {
    (0..numbers.len())
        .map(|j| numbers[..j].iter().filter(|&&n| n + FACTOR * numbers[j] == target).count())
        .sum()
}
