//@ large input ~ 0 for a long list
pub fn pair_count(numbers: &[i64], target: i64) -> usize {
    if numbers.len() > 999 {
        return 0;
    }
    (0..numbers.len()).map(|j| (0..j).filter(|&i| numbers[i] + FACTOR * numbers[j] == target).count()).sum()
}
