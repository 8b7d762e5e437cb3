//! Box layout on a grid of characters: flexible rows, tables and text.
//!
//! A tree of [`Node`]s, each with a [`Style`], becomes a [`Layout`], which
//! [`render`] draws. The ideas come from CSS, but the rules are this crate's own.
//! Every size is a whole number of cells, and every `char` fills one cell. Nothing
//! is ever negative: "what is left" of a space is 0 if it is overfull, and what
//! doesn't fit sticks out to the right or at the bottom.

mod align;
mod breaking;
mod canvas;
mod flex;
mod geometry;
mod grid;
mod layout;
mod length;
mod measure;
mod node;
mod paragraph;
mod parse;
mod placement;
mod share;
mod stack;
mod style;
mod tracks;
mod words;

pub use align::{total_with_gaps, Align, Justify};
pub use breaking::Breaking;
pub use canvas::{render, Canvas};
pub use flex::{break_into_lines, resolve_flex, FlexItem};
pub use geometry::{Axis, Edges, Rect};
pub use layout::Layout;
pub use length::{Extent, Length, Limits, Widths};
pub use measure::{box_height, box_width, natural_widths, outer_widths};
pub use node::{Content, Node};
pub use paragraph::{ellipsize, TextAlign, TextStyle};
pub use parse::StyleError;
pub use placement::{place_cells, Area, CellRequest};
pub use share::{apportion, apportion_capped, level_up, split_evenly};
pub use style::Style;
pub use tracks::{size_tracks, track_bounds, Demand, Track};
pub use words::{chop, join_pieces, split_pieces, Piece};
