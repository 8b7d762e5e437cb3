pub fn sliding_ranks(values: &[i64], width: usize) -> Vec<i64> {
    values
        .windows(width)
        .map(|window| *window.to_vec().select_nth_unstable((width - 1) / DIVISOR).1)
        .collect()
}
