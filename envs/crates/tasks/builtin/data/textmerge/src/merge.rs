//! Combining two texts that were edited from the same base.

use std::ops::Range;

use crate::{diff, lines, Change};

/// One of the two edited texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The first.
    Ours,
    /// The second.
    Theirs,
}

/// A stretch of a merged text, made of whole lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Region {
    /// Lines on which there is no dispute.
    Clean(String),
    /// Lines that the two sides changed in different ways.
    Conflict {
        /// The lines of the base.
        base: String,
        /// What our side has in their place.
        ours: String,
        /// What their side has in their place.
        theirs: String,
    },
}

/// The result of a merge.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Merge {
    /// The regions in order. A clean one is never empty or next to another clean one.
    pub regions: Vec<Region>,
}

impl Merge {
    /// Appends clean text, keeping to the rules of `regions`.
    fn push_clean(&mut self, text: &str) {
        match self.regions.last_mut() {
            Some(Region::Clean(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.regions.push(Region::Clean(text.to_string())),
        }
    }

    /// Counts the conflicts.
    pub fn conflicts(&self) -> usize {
        self.regions
            .iter()
            .filter(|region| matches!(region, Region::Conflict { .. }))
            .count()
    }

    /// Returns the merged text, with every conflict settled in favour of `side`.
    pub fn resolve(&self, side: Side) -> String {
        self.regions
            .iter()
            .map(|region| match (region, side) {
                (Region::Clean(text), _) => text.as_str(),
                (Region::Conflict { ours, .. }, Side::Ours) => ours,
                (Region::Conflict { theirs, .. }, Side::Theirs) => theirs,
            })
            .collect()
    }
}

/// Returns the disputed areas of the base in order: the old ranges of all changes,
/// with those joined that overlap or touch. Empty ranges take part like any other.
fn areas(ours: &[Change], theirs: &[Change]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = ours
        .iter()
        .chain(theirs)
        .map(|change| change.old.clone())
        .collect();
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

/// Returns the text that one side has in place of an area of the base, given all of
/// that side's changes. Each change lies wholly inside the area or does not touch it;
/// an insertion at either end of the area is inside.
fn side_text(base: &[&str], side: &[&str], changes: &[Change], area: &Range<usize>) -> String {
    let mut text = String::new();
    let mut at = area.start;
    for change in changes {
        if change.old.start >= area.start && change.old.end <= area.end {
            text += &base[at..change.old.start].concat();
            text += &side[change.new.clone()].concat();
            at = change.old.end;
        }
    }
    text + &base[at..area.end].concat()
}

/// Merges the line changes that lead from `base` to `ours` and to `theirs`.
///
/// Changes with no unchanged base line between them form one area. An area is clean
/// if both sides have the same text for it, or if one side has the text of the base,
/// and the other side then wins. Any other area is a conflict as a whole.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Merge {
    let (base_lines, our_lines, their_lines) = (lines(base), lines(ours), lines(theirs));
    let our_changes = diff(&base_lines, &our_lines);
    let their_changes = diff(&base_lines, &their_lines);
    let mut merged = Merge::default();
    let mut at = 0;
    for area in areas(&our_changes, &their_changes) {
        merged.push_clean(&base_lines[at..area.start].concat());
        let ours = side_text(&base_lines, &our_lines, &our_changes, &area);
        let theirs = side_text(&base_lines, &their_lines, &their_changes, &area);
        at = area.end;
        let base = base_lines[area].concat();
        if ours == base {
            merged.push_clean(&theirs);
        } else if theirs == base || theirs == ours {
            merged.push_clean(&ours);
        } else {
            merged.regions.push(Region::Conflict { base, ours, theirs });
        }
    }
    merged.push_clean(&base_lines[at..].concat());
    merged
}
