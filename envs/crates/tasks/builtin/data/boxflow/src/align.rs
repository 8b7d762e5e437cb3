//! Where boxes go in a space that they don't fill.

use crate::{apportion, split_evenly};

/// Returns the room that `sizes` take in a line with `gap` between neighbours, which
/// is 0 if there are none. A size of 0 has its gaps like any other.
pub fn total_with_gaps(sizes: &[usize], gap: usize) -> usize {
    sizes.iter().sum::<usize>() + gap * sizes.len().saturating_sub(1)
}

/// Where the free cells of a line of boxes go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Justify {
    /// All after the last box.
    #[default]
    Start,
    /// All before the first box.
    End,
    /// Half before the first, rounded down, and the rest after the last.
    Center,
    /// Into the spaces between boxes, by [`split_evenly`]. A lone box is at the start.
    Between,
    /// Into all spaces, by [`apportion`], with weight 1 at either end and 2 between.
    Around,
    /// Into all spaces, by [`split_evenly`].
    Evenly,
}

impl Justify {
    /// Shares `free` cells among the spaces around `count` boxes, as each variant
    /// says. Returns the space before each box, and not the one after the last, so
    /// the result has `count` entries, even if that is 0.
    pub fn spaces(self, free: usize, count: usize) -> Vec<usize> {
        let mut spaces = match self {
            Justify::Start => Vec::new(),
            Justify::End => vec![free],
            Justify::Center => vec![free / 2],
            Justify::Between => [vec![0], split_evenly(free, count.saturating_sub(1))].concat(),
            Justify::Around => {
                let mut weights = vec![2; count + 1];
                weights[0] = 1;
                weights[count] = 1;
                apportion(free, &weights)
            }
            Justify::Evenly => split_evenly(free, count + 1),
        };
        spaces.resize(count, 0);
        spaces
    }

    /// Returns where each of `sizes` starts in a line of length `space`. Neighbours
    /// are `gap` apart, and what is left after sizes and gaps is added to that by
    /// [`spaces`](Justify::spaces). So an overfull line starts at 0.
    pub fn positions(self, sizes: &[usize], space: usize, gap: usize) -> Vec<usize> {
        let free = space.saturating_sub(total_with_gaps(sizes, gap));
        let mut positions = Vec::new();
        let mut next = 0;
        for (size, before) in sizes.iter().zip(self.spaces(free, sizes.len())) {
            positions.push(next + before);
            next += before + size + gap;
        }
        positions
    }
}

/// Where one box goes across its line, or in its cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Align {
    /// At the start, and as large as the room unless it has a size of its own.
    #[default]
    Stretch,
    /// At the left or the top.
    Start,
    /// In the middle. An odd free cell goes after it.
    Center,
    /// At the right or the bottom.
    End,
}

impl Align {
    /// Returns how far into `room` a box of this size starts, which is 0 if it
    /// doesn't fit.
    pub fn offset(self, size: usize, room: usize) -> usize {
        let free = room.saturating_sub(size);
        match self {
            Align::Stretch | Align::Start => 0,
            Align::Center => free / 2,
            Align::End => free,
        }
    }
}
