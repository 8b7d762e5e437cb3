//! All that can be said about one box.

use crate::{Align, Axis, CellRequest, Edges, Extent, Justify, Limits, TextStyle, Track};

/// The properties of a node. None is inherited.
///
/// From the outside in, a node has a margin, a border, padding and content. Its
/// *box* is all but the margin, and that is what widths and heights measure. Its
/// *slot* is the box with the margin. Margins never overlap.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Style {
    pub width: Extent,
    pub height: Extent,
    pub margin: Edges,
    pub padding: Edges,
    /// Whether a line, one cell thick, runs around the padding.
    pub border: bool,
    /// A hidden node takes no part in its parent's layout, and has no gap.
    pub hidden: bool,
    /// Children are laid out from the lowest order up.
    pub order: i32,
    /// Its weight when its row or column has cells to spare.
    pub grow: usize,
    /// How readily it shrinks when its row or column is overfull. `None` means 1.
    pub shrink: Option<usize>,
    /// Overrides the parent's `align`.
    pub align_self: Option<Align>,
    /// The place that it asks for, if its parent is a grid.
    pub cell: CellRequest,
    /// The cells between children, lines or tracks that are above each other.
    pub row_gap: usize,
    /// The cells between children or tracks that are beside each other.
    pub column_gap: usize,
    /// Places the children along a row or a column, or the columns of a grid.
    pub justify: Justify,
    /// Places the children across a row or a column, or in their cells both ways.
    pub align: Align,
    /// Whether a row may have several lines. A column never does.
    pub wrap: bool,
    /// Whether a row runs from the right, or a column from the bottom.
    pub reverse: bool,
    /// A grid's columns. With none, it has one auto column.
    pub columns: Vec<Track>,
    /// A grid's first rows. Any more that it needs are auto.
    pub rows: Vec<Track>,
    /// Whether a grid fills its holes with later children.
    pub dense: bool,
    /// Whether lines are drawn around the children. They take no room of their own.
    pub rules: bool,
    pub text: TextStyle,
}

impl Style {
    /// Returns the band between the box and its content: the padding, and one more
    /// cell on each side if there is a border.
    pub fn frame(&self) -> Edges {
        self.padding.thickened(usize::from(self.border))
    }

    /// Returns `width` for the horizontal axis and `height` for the vertical.
    pub fn extent(&self, axis: Axis) -> Extent {
        match axis {
            Axis::Horizontal => self.width,
            Axis::Vertical => self.height,
        }
    }

    /// Returns the limits of the box along an axis. The minimum is at least the room
    /// that the frame takes along it.
    pub fn limits(&self, axis: Axis, basis: Option<usize>) -> Limits {
        self.extent(axis)
            .limits(basis)
            .at_least(self.frame().along(axis))
    }

    /// Returns how this node is aligned in a parent with the style `parent`: by its
    /// own `align_self`, or failing that by the parent's `align`.
    pub fn align_in(&self, parent: &Style) -> Align {
        self.align_self.unwrap_or(parent.align)
    }
}
