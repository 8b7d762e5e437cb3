//! Choosing where the lines of a paragraph end.

use std::cmp::Reverse;

use crate::{chop, join_pieces, split_pieces, Piece};

/// How a paragraph is broken into lines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Breaking {
    /// Each line takes all that fits.
    #[default]
    Greedy,
    /// The lines are as even as they can be.
    Balanced,
    /// The paragraph is one line, however long.
    Never,
}

/// Returns the width of the line that the first piece makes, then of the line that
/// the first two make, and so on for as long as the line fits in `width`.
fn fitting_widths(pieces: &[Piece], width: usize) -> Vec<usize> {
    (1..=pieces.len())
        .map(|count| join_pieces(&pieces[..count]).chars().count())
        .take_while(|&used| used <= width)
        .collect()
}

/// Returns how many pieces go on each line, if each line in turn takes all that fit.
/// No piece is wider than `width`.
fn greedy_counts(pieces: &[Piece], width: usize) -> Vec<usize> {
    match fitting_widths(pieces, width).len() {
        0 => Vec::new(),
        count => [vec![count], greedy_counts(&pieces[count..], width)].concat(),
    }
}

/// Returns how many pieces go on each line, for the least total cost. No piece is
/// wider than `width`, and no line may be.
///
/// A line costs the square of the cells that it leaves empty. The last line is free
/// if it has two pieces or more; with a single piece it costs like any other. Among
/// equal totals, the one with the most pieces on the first line wins, then on the
/// second, and so on.
fn balanced_counts(pieces: &[Piece], width: usize) -> Vec<usize> {
    // For the pieces from each index on: the least cost, and the counts that have it.
    let mut best = vec![(0, Vec::new()); pieces.len() + 1];
    for start in (0..pieces.len()).rev() {
        let choices = (1..)
            .zip(fitting_widths(&pieces[start..], width))
            .map(|(count, used)| {
                let is_free = start + count == pieces.len() && count > 1;
                let cost = if is_free { 0 } else { (width - used).pow(2) };
                (cost + best[start + count].0, Reverse(count))
            });
        if let Some((cost, Reverse(count))) = choices.min() {
            best[start] = (cost, [&[count], &best[start + count].1[..]].concat());
        }
    }
    best.swap_remove(0).1
}

impl Breaking {
    /// Breaks one paragraph into lines, each made by [`join_pieces`]. Unless this is
    /// `Never`, its pieces are first [`chop`]ped to `width`, so that every line fits.
    /// A paragraph without words is one empty line. A width of 0 counts as 1.
    pub fn lines(self, paragraph: &str, width: usize) -> Vec<String> {
        let width = width.max(1);
        let whole = split_pieces(paragraph);
        let pieces = chop(&whole, width);
        let counts = match self {
            Breaking::Greedy if !pieces.is_empty() => greedy_counts(&pieces, width),
            Breaking::Balanced if !pieces.is_empty() => balanced_counts(&pieces, width),
            _ => return vec![join_pieces(&whole)],
        };
        let mut lines = Vec::new();
        let mut start = 0;
        for count in counts {
            lines.push(join_pieces(&pieces[start..start + count]));
            start += count;
        }
        lines
    }
}
