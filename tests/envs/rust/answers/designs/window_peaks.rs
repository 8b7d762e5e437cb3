//@ an ordered set of the window
pub fn window_peaks(values: &[i64], width: usize) -> (i64, usize) {
    let (mut window, mut sum, mut leading) = (std::collections::BTreeSet::new(), 0, 0);
    for (index, &value) in values.iter().enumerate() {
        window.insert((value, index));
        if let (Some(start), Some(&(peak, _))) = ((index + 1).checked_sub(width), window.last()) {
            sum += peak.min(CAP);
            leading += usize::from(values[start] == peak);
            window.remove(&(values[start], start));
        }
    }
    (sum, leading)
}
