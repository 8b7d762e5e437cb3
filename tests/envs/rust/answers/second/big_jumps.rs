pub fn big_jumps(readings: &[i64]) -> Vec<usize> {
    let mut found = vec![];
    for (before, pair) in readings.windows(2).enumerate() {
        if pair[0].max(pair[1]) - pair[0].min(pair[1]) > JUMP {
            found.push(before + 1);
        }
    }
    found
}
