//! Growing and shrinking boxes until they fill a line.

use std::cmp::Ordering;
use std::ops::Range;

use crate::{apportion, total_with_gaps, Limits};

/// A box along its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FlexItem {
    /// The size that it grows or shrinks from. It may be outside the limits.
    pub base: usize,
    pub limits: Limits,
    pub grow: usize,
    pub shrink: usize,
}

impl FlexItem {
    /// Returns its size if it doesn't flex: the base, clamped to the limits.
    pub fn resting_size(&self) -> usize {
        self.limits.clamp(self.base)
    }

    /// Returns its weight: `grow` when growing, and otherwise `shrink` times the base.
    fn weight(&self, growing: bool) -> usize {
        if growing {
            self.grow
        } else {
            self.shrink * self.base
        }
    }

    /// Tells whether it keeps its resting size from the start. It does if its weight
    /// is 0, or if its limits have already moved it against the line's direction: to
    /// below its base when growing, or to above its base when shrinking.
    fn is_rigid(&self, growing: bool) -> bool {
        let against = if growing {
            Ordering::Less
        } else {
            Ordering::Greater
        };
        self.weight(growing) == 0 || self.resting_size().cmp(&self.base) == against
    }
}

/// Returns the size that each item would have in one round, before any limits.
///
/// `frozen` has an entry for each item, and an item with a size there keeps it. The
/// others start from their bases. When growing, what all these sizes leave of `space`
/// is apportioned among the unfrozen items by weight and added. When shrinking, what
/// they exceed it by is apportioned and taken off, which may give a negative size.
/// If there is no such difference in that direction, nothing is added or taken.
fn propose(items: &[FlexItem], frozen: &[Option<usize>], space: usize, growing: bool) -> Vec<i64> {
    let mut starts = Vec::new();
    let mut weights = Vec::new();
    for (item, size) in items.iter().zip(frozen) {
        starts.push(size.unwrap_or(item.base));
        weights.push(size.map_or(item.weight(growing), |_| 0));
    }
    let used: usize = starts.iter().sum();
    let (amount, sign) = if growing {
        (space.saturating_sub(used), 1)
    } else {
        (used.saturating_sub(space), -1)
    };
    starts
        .iter()
        .zip(apportion(amount, &weights))
        .map(|(&start, part)| start as i64 + sign * part as i64)
        .collect()
}

/// Ends a round, by freezing some of the unfrozen items at their clamped proposals.
///
/// A negative proposal is clamped as if it were 0. An item's correction is its
/// clamped size minus its proposal as it was. If the corrections add up to more than
/// 0, the items with a positive one are frozen; if to less, those with a negative
/// one; and if to exactly 0, all of them.
fn freeze(items: &[FlexItem], proposals: &[i64], frozen: &mut [Option<usize>]) {
    let clamped = |index: usize| items[index].limits.clamp(proposals[index].max(0) as usize);
    let correction = |index: usize| clamped(index) as i64 - proposals[index];
    let open: Vec<usize> = (0..items.len())
        .filter(|&index| frozen[index].is_none())
        .collect();
    let total: i64 = open.iter().map(|&index| correction(index)).sum();
    for index in open {
        if total == 0 || correction(index).signum() == total.signum() {
            frozen[index] = Some(clamped(index));
        }
    }
}

/// Returns the size of each item in a line with `space` cells for them.
///
/// The line is growing if the resting sizes add up to less than `space`, and
/// otherwise shrinking, even if they fit exactly. Rigid items are frozen at their
/// resting sizes. Rounds of `propose` and `freeze` follow until all items are frozen.
/// The sizes may add up to more or less than `space`, where limits force that.
pub fn resolve_flex(items: &[FlexItem], space: usize) -> Vec<usize> {
    let growing = items.iter().map(FlexItem::resting_size).sum::<usize>() < space;
    let mut frozen: Vec<Option<usize>> = items
        .iter()
        .map(|item| item.is_rigid(growing).then_some(item.resting_size()))
        .collect();
    // Each round freezes at least one item.
    for _ in items {
        let proposals = propose(items, &frozen, space, growing);
        freeze(items, &proposals, &mut frozen);
    }
    frozen.into_iter().flatten().collect()
}

/// Cuts `sizes` into lines, and returns the indices of each. A line takes as many as
/// fit in `space` with `gap` between them, and always at least one. An overfull line
/// takes nothing more, not even a size of 0. No sizes give no lines.
pub fn break_into_lines(sizes: &[usize], space: usize, gap: usize) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    for index in 0..sizes.len() {
        match lines.last_mut() {
            Some(line) if total_with_gaps(&sizes[line.start..=index], gap) <= space => {
                line.end += 1
            }
            _ => lines.push(index..index + 1),
        }
    }
    lines
}
