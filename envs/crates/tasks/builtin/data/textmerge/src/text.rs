//! Splitting texts into lines, and deciding which lines are the same.

use crate::{diff, Change};

/// Splits a text after each `\n`. Lines keep their newline; only the last can lack
/// one. An empty text has no lines.
pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Appends a newline to `text`, unless it is empty or already ends with one.
pub(crate) fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// A way to compare lines.
pub trait Comparer {
    /// Returns a text that is equal for exactly those lines that count as the same.
    fn key(&self, line: &str) -> String;

    /// Tells whether two lines count as the same.
    fn same(&self, a: &str, b: &str) -> bool {
        self.key(a) == self.key(b)
    }

    /// Returns the [`diff`] of the keys of two texts' lines.
    fn diff_lines(&self, old: &str, new: &str) -> Vec<Change> {
        let keys =
            |text| -> Vec<String> { lines(text).into_iter().map(|line| self.key(line)).collect() };
        diff(&keys(old), &keys(new))
    }
}

/// Which whitespace matters in a line. The newline is whitespace too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Whitespace {
    /// All of it.
    #[default]
    Exact,
    /// All but that at the end.
    IgnoreTrailing,
    /// Only whether there is any between two other characters, not how much, and not
    /// that at either end.
    Collapse,
    /// None of it.
    IgnoreAll,
}

impl Comparer for Whitespace {
    /// Returns the line without the whitespace that does not matter.
    fn key(&self, line: &str) -> String {
        match self {
            Whitespace::Exact => line.to_string(),
            Whitespace::IgnoreTrailing => line.trim_end().to_string(),
            Whitespace::Collapse => line.split_whitespace().collect::<Vec<_>>().join(" "),
            Whitespace::IgnoreAll => line.split_whitespace().collect(),
        }
    }
}
