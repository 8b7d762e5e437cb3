//! How large a node would like to be. Widths are settled first, and heights follow.

use crate::grid::grid_widths;
use crate::layout::arrange;
use crate::{total_with_gaps, Align, Axis, Content, Node, Widths};

/// Returns the widths of a row's content, from the [`outer_widths`] of its flow. The
/// maximum is that of all maximums side by side, with the column gaps. The minimum is
/// made likewise, but if the row wraps it is the largest single minimum.
fn row_widths(row: &Node) -> Widths {
    let all: Vec<Widths> = row.flow().into_iter().map(outer_widths).collect();
    let (mins, maxes): (Vec<usize>, Vec<usize>) =
        all.iter().map(|widths| (widths.min, widths.max)).unzip();
    let min = if row.style.wrap {
        Widths::widest(&all).min
    } else {
        total_with_gaps(&mins, row.style.column_gap)
    };
    Widths {
        min,
        max: total_with_gaps(&maxes, row.style.column_gap),
    }
}

/// Returns the widths of the node's content plus its frame, whatever width or limits
/// its own style sets. The content of a column has the widest [`outer_widths`] of its
/// flow. Text, rows and grids each have a function for theirs.
pub fn natural_widths(node: &Node) -> Widths {
    let content = match &node.content {
        Content::Text(text) => node.style.text.widths(text),
        Content::Row(_) => row_widths(node),
        Content::Column(_) => Widths::widest(
            &node
                .flow()
                .into_iter()
                .map(outer_widths)
                .collect::<Vec<_>>(),
        ),
        Content::Grid(_) => grid_widths(node),
    };
    content.widened(node.style.frame().along(Axis::Horizontal))
}

/// Returns the widths of the node's slot, for a parent whose width is not yet known,
/// so that percentages have no basis. Both are its own width if that resolves, and
/// otherwise they are its natural widths. Each is clamped to the style's limits, and
/// then the margin is added.
pub fn outer_widths(node: &Node) -> Widths {
    let limits = node.style.limits(Axis::Horizontal, None);
    let own = node.style.width.size.resolve(None);
    let natural = natural_widths(node);
    let clamped = Widths {
        min: limits.clamp(own.unwrap_or(natural.min)),
        max: limits.clamp(own.unwrap_or(natural.max)),
    };
    clamped.widened(node.style.margin.along(Axis::Horizontal))
}

/// Returns the width of the node's box, when its slot has `room` to itself. That is
/// also the basis of its percentages.
///
/// A width of its own comes first. Otherwise it takes what its margin leaves of
/// `room`: just that with `Align::Stretch`, and with any other alignment no more than
/// its natural maximum and no less than its natural minimum. In every case the result
/// is clamped to the style's limits.
pub fn box_width(node: &Node, room: usize, align: Align) -> usize {
    let available = room.saturating_sub(node.style.margin.along(Axis::Horizontal));
    let width = match node.style.width.size.resolve(Some(room)) {
        Some(own) => own,
        None if align == Align::Stretch => available,
        None => {
            let natural = natural_widths(node);
            available.min(natural.max).max(natural.min)
        }
    };
    node.style.limits(Axis::Horizontal, Some(room)).clamp(width)
}

/// Returns the height of the node's content plus its frame, in a box `width` wide,
/// whatever height or limits its own style sets. The content is arranged in what the
/// frame leaves of the width, with no height given.
pub fn natural_height(node: &Node, width: usize) -> usize {
    let frame = node.style.frame();
    let inner = width.saturating_sub(frame.along(Axis::Horizontal));
    arrange(node, inner, None).height + frame.along(Axis::Vertical)
}

/// Returns the height of the node's box, which is `width` wide. `basis` is that of its
/// percentages.
///
/// A height of its own comes first, if it resolves. Otherwise it takes what its margin
/// leaves of `stretch_to`, even if its content needs more, or with no `stretch_to` its
/// natural height. In every case the result is clamped to the style's limits.
pub fn box_height(
    node: &Node,
    width: usize,
    basis: Option<usize>,
    stretch_to: Option<usize>,
) -> usize {
    let margin = node.style.margin.along(Axis::Vertical);
    let height = node
        .style
        .height
        .size
        .resolve(basis)
        .or(stretch_to.map(|room| room.saturating_sub(margin)))
        .unwrap_or_else(|| natural_height(node, width));
    node.style.limits(Axis::Vertical, basis).clamp(height)
}

/// Returns the height of the node's slot: its [`box_height`] for these same
/// arguments, plus its margin. `width` is that of the box.
pub fn slot_height(
    node: &Node,
    width: usize,
    basis: Option<usize>,
    stretch_to: Option<usize>,
) -> usize {
    box_height(node, width, basis, stretch_to) + node.style.margin.along(Axis::Vertical)
}
