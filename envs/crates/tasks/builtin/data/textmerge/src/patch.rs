//! Changes grouped into hunks, with the lines around them.

use crate::{diff, lines, Change};

/// One line of a hunk, with its newline if it has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Line {
    /// A line of both texts.
    Context(String),
    /// A line of the old text only.
    Removed(String),
    /// A line of the new text only.
    Added(String),
}

impl Line {
    /// Returns the text of the line.
    pub fn text(&self) -> &str {
        match self {
            Line::Context(text) | Line::Removed(text) | Line::Added(text) => text,
        }
    }

    /// Tells whether the line is part of the old text.
    pub fn is_old(&self) -> bool {
        !matches!(self, Line::Added(_))
    }

    /// Tells whether the line is part of the new text.
    pub fn is_new(&self) -> bool {
        !matches!(self, Line::Removed(_))
    }
}

/// A stretch of both texts. Between two context lines, all removed lines come
/// before all added ones.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    /// How many lines of the old text come before the hunk.
    pub old_start: usize,
    /// How many lines of the new text come before the hunk.
    pub new_start: usize,
    /// The lines, in order.
    pub lines: Vec<Line>,
}

impl Hunk {
    /// Returns the lines that the hunk expects in the old text.
    pub fn old_lines(&self) -> Vec<&str> {
        self.lines
            .iter()
            .filter(|line| line.is_old())
            .map(Line::text)
            .collect()
    }

    /// Returns the lines that the hunk leaves in the new text.
    pub fn new_lines(&self) -> Vec<&str> {
        self.lines
            .iter()
            .filter(|line| line.is_new())
            .map(Line::text)
            .collect()
    }

    /// Returns the hunk that undoes this one, again with removed lines before added.
    pub fn reversed(&self) -> Hunk {
        let mut lines = Vec::new();
        let mut added = Vec::new();
        for line in self.lines.iter().cloned() {
            match line {
                Line::Removed(text) => added.push(Line::Added(text)),
                Line::Added(text) => lines.push(Line::Removed(text)),
                context => {
                    lines.append(&mut added);
                    lines.push(context);
                }
            }
        }
        lines.append(&mut added);
        Hunk {
            old_start: self.new_start,
            new_start: self.old_start,
            lines,
        }
    }
}

/// Splits changes into groups, in order. Neighbours are in one group if at most
/// twice `context` unchanged lines lie between them.
fn group(changes: &[Change], context: usize) -> Vec<&[Change]> {
    changes
        .chunk_by(|before, after| after.old.start - before.old.end <= 2 * context)
        .collect()
}

/// Builds the hunk for a group of one or more changes, with the unchanged lines
/// between them and `context` lines on each side, or as many as the text has.
fn build_hunk(old: &[&str], new: &[&str], changes: &[Change], context: usize) -> Hunk {
    let first = &changes[0];
    let lead = context.min(first.old.start);
    let mut lines = Vec::new();
    let mut extend = |texts: &[&str], kind: fn(String) -> Line| {
        lines.extend(texts.iter().map(|text| kind(text.to_string())))
    };
    let mut at = first.old.start - lead;
    for change in changes {
        extend(&old[at..change.old.start], Line::Context);
        extend(&old[change.old.clone()], Line::Removed);
        extend(&new[change.new.clone()], Line::Added);
        at = change.old.end;
    }
    extend(&old[at..old.len().min(at + context)], Line::Context);
    Hunk {
        old_start: first.old.start - lead,
        new_start: first.new.start - lead,
        lines,
    }
}

/// All that is needed to turn one text into another.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Patch {
    /// The hunks, from the top of the text down.
    pub hunks: Vec<Hunk>,
}

impl Patch {
    /// Makes the patch for the [`diff`] of two texts' lines, with up to `context`
    /// unchanged lines around each change. Hunks that would touch or overlap are one.
    pub fn between(old: &str, new: &str, context: usize) -> Patch {
        let (old, new) = (lines(old), lines(new));
        let changes = diff(&old, &new);
        let hunks = group(&changes, context)
            .into_iter()
            .map(|changes| build_hunk(&old, &new, changes, context))
            .collect();
        Patch { hunks }
    }

    /// Returns the patch that undoes this one.
    pub fn reversed(&self) -> Patch {
        Patch {
            hunks: self.hunks.iter().map(Hunk::reversed).collect(),
        }
    }

    /// Counts the added lines and the removed lines, in that order.
    pub fn stats(&self) -> (usize, usize) {
        let (mut added, mut removed) = (0, 0);
        for line in self.hunks.iter().flat_map(|hunk| &hunk.lines) {
            match line {
                Line::Added(_) => added += 1,
                Line::Removed(_) => removed += 1,
                Line::Context(_) => {}
            }
        }
        (added, removed)
    }
}
