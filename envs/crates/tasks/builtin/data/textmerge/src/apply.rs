//! Applying patches, also to texts that have changed since.

use crate::{lines, ApplyError, Comparer, Hunk, Line, Patch, Whitespace};

/// How far a text may differ from what a patch expects. The default allows nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ApplyOptions {
    /// By how many lines, at most, a hunk may lie from its expected place.
    pub max_shift: usize,
    /// How the hunk's old lines are compared with those of the text.
    pub whitespace: Whitespace,
}

/// The outcome of applying a patch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Applied {
    /// The patched text.
    pub text: String,
    /// For each hunk, the index where it was found minus its `old_start`.
    pub offsets: Vec<isize>,
}

/// Tells whether `wanted` is found in `text` from index `at` on. No lines are found
/// at any index up to and including the text's length.
fn fits(text: &[&str], at: usize, wanted: &[&str], comparer: &impl Comparer) -> bool {
    text.get(at..at + wanted.len())
        .is_some_and(|found| found.iter().zip(wanted).all(|(a, b)| comparer.same(a, b)))
}

/// Finds the index, `floor` or more, where the hunk's old lines are in `text`. It is
/// the nearest to `expected` that the options allow, and the lower of two equally near.
fn locate(
    text: &[&str],
    hunk: &Hunk,
    expected: isize,
    floor: usize,
    options: ApplyOptions,
) -> Option<usize> {
    let wanted = hunk.old_lines();
    let distance = |at: usize| expected.abs_diff(at as isize);
    (floor..=text.len())
        .filter(|&at| {
            distance(at) <= options.max_shift && fits(text, at, &wanted, &options.whitespace)
        })
        .min_by_key(|&at| distance(at))
}

/// Appends the hunk's new lines to `output`, given the text from the hunk's place on.
/// Context lines are copied from that text and not from the hunk. Returns how many
/// lines of the text the hunk covers.
fn splice(output: &mut String, text: &[&str], hunk: &Hunk) -> usize {
    let mut used = 0;
    for line in &hunk.lines {
        match line {
            Line::Context(_) => output.push_str(text[used]),
            Line::Added(added) => output.push_str(added),
            Line::Removed(_) => {}
        }
        if line.is_old() {
            used += 1;
        }
    }
    used
}

impl Patch {
    /// Applies the patch with the default options, and returns the new text.
    pub fn apply(&self, text: &str) -> Result<String, ApplyError> {
        self.apply_with(text, ApplyOptions::default())
            .map(|applied| applied.text)
    }

    /// Applies the hunks in order, or reports the first that has no place.
    ///
    /// A hunk is expected at its `old_start` plus the offset of the hunk before it, if
    /// any. It is placed as near to that as possible, but never before the end of the
    /// lines that the hunk before it covered. All other lines stay as they are.
    pub fn apply_with(&self, text: &str, options: ApplyOptions) -> Result<Applied, ApplyError> {
        let text = lines(text);
        let mut output = String::new();
        let mut offsets = Vec::new();
        let mut done = 0;
        for (index, hunk) in self.hunks.iter().enumerate() {
            let stated = hunk.old_start as isize;
            let expected = stated + offsets.last().unwrap_or(&0);
            let at =
                locate(&text, hunk, expected, done, options).ok_or(ApplyError { hunk: index })?;
            output.push_str(&text[done..at].concat());
            done = at + splice(&mut output, &text[at..], hunk);
            offsets.push(at as isize - stated);
        }
        output.push_str(&text[done..].concat());
        Ok(Applied {
            text: output,
            offsets,
        })
    }
}
