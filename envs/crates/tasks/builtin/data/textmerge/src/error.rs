//! Why a patch could not be read or applied.

use std::fmt;

/// A fault in the text of a patch. Lines are counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseError {
    /// This line should be a hunk header. Displays as `line N: expected a hunk header`.
    Header(usize),
    /// This line does not fit in its hunk. Displays as `line N: unexpected in this hunk`.
    Body(usize),
    /// The text stops inside a hunk. Displays as `the last hunk is incomplete`.
    Truncated,
}

impl fmt::Display for ParseError {
    /// Writes the text that the variant documents.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParseError::Header(line) => write!(f, "line {line}: expected a hunk header"),
            ParseError::Body(line) => write!(f, "line {line}: unexpected in this hunk"),
            ParseError::Truncated => f.write_str("the last hunk is incomplete"),
        }
    }
}

impl std::error::Error for ParseError {}

/// A hunk for which the text has no place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ApplyError {
    /// The index of the hunk in its patch, from 0.
    pub hunk: usize,
}

impl fmt::Display for ApplyError {
    /// Writes `hunk N does not apply`, where the first hunk is number 1.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hunk {} does not apply", self.hunk + 1)
    }
}

impl std::error::Error for ApplyError {}
