//! Tracking which revision of a text brought each line.

use crate::{lines, map_index, Comparer};

/// The latest text of a file, and where its lines came from. `R` labels a revision,
/// and `C` decides which edits count as changes.
#[derive(Debug, Clone)]
pub struct History<R, C> {
    comparer: C,
    text: String,
    /// For each line of `text`, the revision that brought it.
    origins: Vec<R>,
}

impl<R: Clone + PartialEq, C: Comparer> History<R, C> {
    /// Starts with an empty text.
    pub fn new(comparer: C) -> Self {
        History {
            comparer,
            text: String::new(),
            origins: Vec::new(),
        }
    }

    /// Replaces the text. Lines that the comparer's diff keeps also keep their
    /// revision, and all others are put down to `revision`.
    pub fn commit(&mut self, revision: R, text: &str) {
        let changes = self.comparer.diff_lines(&self.text, text);
        let mut origins = vec![revision; lines(text).len()];
        for (index, origin) in self.origins.drain(..).enumerate() {
            if let Some(new_index) = map_index(&changes, index) {
                origins[new_index] = origin;
            }
        }
        self.origins = origins;
        self.text = text.to_string();
    }

    /// Returns each line of the latest text, with its newline, after its revision.
    pub fn blame(&self) -> Vec<(R, &str)> {
        self.origins
            .iter()
            .cloned()
            .zip(lines(&self.text))
            .collect()
    }

    /// Counts the surviving lines of each revision that has any. The largest count
    /// comes first, and equal counts are in the order of their first line in the text.
    pub fn shares(&self) -> Vec<(R, usize)> {
        let mut shares: Vec<(R, usize)> = Vec::new();
        for origin in &self.origins {
            match shares.iter_mut().find(|(revision, _)| revision == origin) {
                Some((_, count)) => *count += 1,
                None => shares.push((origin.clone(), 1)),
            }
        }
        shares.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        shares
    }
}
