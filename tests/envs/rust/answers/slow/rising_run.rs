pub fn longest_climb(values: &[i64]) -> (usize, i64) {
    let mut climbs: Vec<(usize, i64)> = Vec::new();
    for &value in values {
        let before = climbs.iter().filter(|climb| climb.1 + RISE <= value).map(|climb| climb.0).max();
        climbs.push((before.unwrap_or(0) + 1, value));
    }
    climbs.into_iter().max_by_key(|&(length, end)| (length, -end)).unwrap_or((0, 0))
}
