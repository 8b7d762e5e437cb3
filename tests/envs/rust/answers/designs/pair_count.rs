//@ an ordered map
pub fn pair_count(numbers: &[i64], target: i64) -> usize {
    let mut seen = std::collections::BTreeMap::new();
    let mut pairs = 0;
    for &number in numbers {
        pairs += seen.get(&(target - FACTOR * number)).unwrap_or(&0);
        *seen.entry(number).or_insert(0) += 1;
    }
    pairs
}
