pub fn window_peaks(values: &[i64], width: usize) -> (i64, usize) {
    values.windows(width).fold((0, 0), |(sum, leading), window| {
        let peak = window.iter().copied().max().unwrap_or(0);
        (sum + peak.min(CAP), leading + usize::from(window[0] == peak))
    })
}
