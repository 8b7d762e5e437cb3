//! The differences between two sequences.

use std::ops::Range;

/// A run of old items that gives way to a run of new items. One of the two ranges
/// may be empty, and then tells the place on its side.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// The indices of the items that are removed.
    pub old: Range<usize>,
    /// The indices of the items that are added.
    pub new: Range<usize>,
}

/// Returns a table whose entry `[i][j]` is the length of the longest common
/// subsequence of `old[i..]` and `new[j..]`, for `i` and `j` up to and including the
/// lengths.
fn suffix_table<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Vec<usize>> {
    let mut table = vec![vec![0; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            table[i][j] = if old[i] == new[j] {
                table[i + 1][j + 1] + 1
            } else {
                table[i + 1][j].max(table[i][j + 1])
            };
        }
    }
    table
}

/// Returns the index pairs, old and new, of a longest common subsequence.
///
/// Ties are settled by walking both sequences from the front. Equal items are always
/// paired. Otherwise the old item is skipped if a longest subsequence is still
/// possible without it, and the new item if not.
fn common_pairs<T: PartialEq>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let table = suffix_table(old, new);
    let mut pairs = Vec::new();
    let (mut i, mut j) = (0, 0);
    while i < old.len() && j < new.len() {
        if old[i] == new[j] {
            pairs.push((i, j));
            i += 1;
            j += 1;
        } else if table[i + 1][j] >= table[i][j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}

/// Lists, in order, the changes that turn `old` into `new`: the gaps before, between
/// and after the items that `common_pairs` keeps. No change is empty on both sides,
/// and at least one kept item lies between two changes.
pub fn diff<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Change> {
    let mut changes = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for (i, j) in common_pairs(old, new)
        .into_iter()
        .chain([(old.len(), new.len())])
    {
        if i > old_at || j > new_at {
            changes.push(Change {
                old: old_at..i,
                new: new_at..j,
            });
        }
        old_at = i + 1;
        new_at = j + 1;
    }
    changes
}

/// Returns the new index of the old item at `index`, given the changes of a [`diff`],
/// or `None` if that item is removed.
pub fn map_index(changes: &[Change], index: usize) -> Option<usize> {
    match changes.iter().rfind(|change| change.old.start <= index) {
        None => Some(index),
        Some(change) if index < change.old.end => None,
        Some(change) => Some(change.new.end + (index - change.old.end)),
    }
}

/// Returns the percentage, rounded down, of all items of both sequences that a
/// longest common subsequence keeps. Two empty sequences are 100 percent alike.
pub fn similarity<T: PartialEq>(old: &[T], new: &[T]) -> usize {
    let total = old.len() + new.len();
    if total == 0 {
        return 100;
    }
    200 * common_pairs(old, new).len() / total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_covers_every_suffix() {
        assert_eq!(
            suffix_table(b"ab", b"bab"),
            [[2, 2, 1, 0], [1, 1, 1, 0], [0, 0, 0, 0]]
        );
    }

    #[test]
    fn a_tie_skips_the_old_item() {
        assert_eq!(common_pairs(b"xy", b"yx"), [(1, 0)]);
    }

    #[test]
    fn equal_items_pair_at_once() {
        assert_eq!(common_pairs(b"aab", b"ab"), [(0, 0), (2, 1)]);
    }
}
