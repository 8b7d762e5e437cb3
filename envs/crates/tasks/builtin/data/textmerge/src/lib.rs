//! Line diffs, unified patches, three-way merges and blame.
//!
//! Everything rests on [`diff`], which lists the [`Change`]s between two sequences.
//! Texts are compared as [`lines`] that keep their newline, so that a missing
//! newline at the end of a file is a difference like any other.

mod apply;
mod blame;
mod diff;
mod error;
mod merge;
mod patch;
mod render;
mod text;
mod unified;
mod words;

pub use apply::{Applied, ApplyOptions};
pub use blame::History;
pub use diff::{diff, map_index, similarity, Change};
pub use error::{ApplyError, ParseError};
pub use merge::{merge, Merge, Region, Side};
pub use patch::{Hunk, Line, Patch};
pub use render::Markers;
pub use text::{lines, Comparer, Whitespace};
pub use words::{tokens, word_diff};
