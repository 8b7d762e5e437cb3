use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub fn window_peaks(values: &[i64], width: usize) -> (i64, usize) {
    let mut heap = BinaryHeap::new();
    let mut result = (0, 0);
    for (index, &value) in values.iter().enumerate() {
        heap.push((value, Reverse(index)));
        while heap.peek().is_some_and(|&(_, Reverse(at))| at + width <= index) {
            heap.pop();
        }
        if let (Some(&(peak, _)), true) = (heap.peek(), index + 1 >= width) {
            result = (result.0 + peak.min(CAP), result.1 + usize::from(values[index + 1 - width] == peak));
        }
    }
    result
}
