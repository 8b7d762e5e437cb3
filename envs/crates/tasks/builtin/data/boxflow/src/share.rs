//! Sharing out whole cells, with none lost to rounding.

use std::cmp::Reverse;

/// Splits `total` into `count` parts that differ by at most one, the larger ones
/// first. A count of 0 gives no parts.
pub fn split_evenly(total: usize, count: usize) -> Vec<usize> {
    (0..count)
        .map(|index| total / count + usize::from(index < total % count))
        .collect()
}

/// Splits `total` in proportion to `weights`.
///
/// Each part is its exact share, rounded down. The cells that remain go one each to
/// the parts that lost the largest fractions. Among equal fractions the larger
/// weight comes first, and then the earlier part. If all weights are 0, so are all
/// parts.
pub fn apportion(total: usize, weights: &[usize]) -> Vec<usize> {
    let sum: usize = weights.iter().sum();
    if sum == 0 {
        return vec![0; weights.len()];
    }
    let mut parts: Vec<usize> = weights.iter().map(|weight| total * weight / sum).collect();
    let remaining = total - parts.iter().sum::<usize>();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by_key(|&index| Reverse((total * weights[index] % sum, weights[index])));
    for &index in &order[..remaining] {
        parts[index] += 1;
    }
    parts
}

/// Splits `total` like [`apportion`], but gives no part more than its cap.
///
/// It works in rounds. Each round apportions afresh, among the open parts, all that
/// the closed parts don't hold. Every part that gets more than its cap (not just as
/// much) is then closed, and holds its cap. The first round that closes none gives
/// the result, whose sum is below `total` if nothing can take the rest. There is
/// one cap for each weight.
pub fn apportion_capped(total: usize, weights: &[usize], caps: &[usize]) -> Vec<usize> {
    let mut parts = apportion(total, weights);
    let over: Vec<usize> = (0..parts.len())
        .filter(|&index| parts[index] > caps[index])
        .collect();
    if over.is_empty() {
        return parts;
    }
    let mut open = weights.to_vec();
    let mut rest = total;
    for &index in &over {
        open[index] = 0;
        rest -= caps[index];
    }
    parts = apportion_capped(rest, &open, caps);
    for &index in &over {
        parts[index] = caps[index];
    }
    parts
}

/// Returns `sizes` with `amount` cells added, one at a time, each to whichever size
/// is then the smallest. Among equal sizes the last one gets it. With no sizes, the
/// cells are dropped.
pub fn level_up(sizes: &[usize], amount: usize) -> Vec<usize> {
    let mut levelled = sizes.to_vec();
    for _ in 0..amount {
        if let Some(smallest) = levelled.iter_mut().rev().min() {
            *smallest += 1;
        }
    }
    levelled
}
