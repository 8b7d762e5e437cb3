//! The unified text format of patches.
//!
//! A hunk begins with the header `@@ -OLD +NEW @@`. Each of the two spans is
//! `START,LENGTH`, or just `START` for a length of 1. `START` is the number, from 1,
//! of the span's first line or, for a length of 0, of the line before the span.
//!
//! Each line of the hunk follows, after a space (context), `-` (removed) or `+`
//! (added). A line that has no newline is written with one all the same, and is
//! followed by the line `\ No newline at end of file`.

use std::fmt;
use std::iter::Peekable;
use std::str::FromStr;

use crate::{lines, Hunk, Line, ParseError, Patch};

const NO_NEWLINE: &str = "\\ No newline at end of file";

/// A run of lines in one text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Span {
    /// How many lines come before it.
    start: usize,
    /// How many lines it has.
    len: usize,
}

impl Span {
    /// Writes the span as in a header, without its sign.
    fn format(self) -> String {
        match self.len {
            0 => format!("{},0", self.start),
            1 => format!("{}", self.start + 1),
            len => format!("{},{len}", self.start + 1),
        }
    }

    /// Reads a span as in a header, without its sign. A length of 1 may be written
    /// out. Returns `None` for other text, or if lines are to begin at number 0.
    fn parse(text: &str) -> Option<Span> {
        let (number, len) = text.split_once(',').unwrap_or((text, "1"));
        let (number, len): (usize, usize) = (number.parse().ok()?, len.parse().ok()?);
        let start = if len == 0 {
            number
        } else {
            number.checked_sub(1)?
        };
        Some(Span { start, len })
    }
}

/// Reads the old and the new span of a header. Text after the second `@@` is ignored.
fn parse_header(line: &str) -> Option<(Span, Span)> {
    let (spans, _) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = spans.split_once(" +")?;
    Some((Span::parse(old)?, Span::parse(new)?))
}

/// Reads a line of a hunk by its first character, or returns `None` if that is not a
/// space, `-` or `+`. The rest, with any newline, is the text.
fn parse_line(line: &str) -> Option<Line> {
    let kind = match line.chars().next()? {
        ' ' => Line::Context,
        '-' => Line::Removed,
        '+' => Line::Added,
        _ => return None,
    };
    Some(kind(line[1..].to_string()))
}

/// Takes the body of a hunk from numbered lines, until both spans are filled.
///
/// A line that starts with `\` directly after a line of the hunk is taken too, and
/// removes that line's newline. Any other unknown line, or one for which a span has
/// no room left, is [`ParseError::Body`]. Too few lines are [`ParseError::Truncated`].
fn parse_body<'a>(
    input: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    old: Span,
    new: Span,
) -> Result<Hunk, ParseError> {
    let (mut old_left, mut new_left) = (old.len, new.len);
    let mut lines = Vec::new();
    while old_left > 0 || new_left > 0 {
        let (number, mut text) = input.next().ok_or(ParseError::Truncated)?;
        if input.next_if(|(_, next)| next.starts_with('\\')).is_some() {
            text = text.strip_suffix('\n').unwrap_or(text);
        }
        let error = ParseError::Body(number);
        let line = parse_line(text).ok_or(error)?;
        if line.is_old() {
            old_left = old_left.checked_sub(1).ok_or(error)?;
        }
        if line.is_new() {
            new_left = new_left.checked_sub(1).ok_or(error)?;
        }
        lines.push(line);
    }
    Ok(Hunk {
        old_start: old.start,
        new_start: new.start,
        lines,
    })
}

impl FromStr for Patch {
    type Err = ParseError;

    /// Reads any number of hunks. Lines at the very top that start with `--- ` or
    /// `+++ ` name files and are skipped. Outside a hunk, any other line that is not a
    /// header is [`ParseError::Header`].
    fn from_str(text: &str) -> Result<Patch, ParseError> {
        let mut input = (1..)
            .zip(lines(text))
            .skip_while(|(_, line)| line.starts_with("--- ") || line.starts_with("+++ "))
            .peekable();
        let mut hunks = Vec::new();
        while let Some((number, line)) = input.next() {
            let (old, new) = parse_header(line).ok_or(ParseError::Header(number))?;
            hunks.push(parse_body(&mut input, old, new)?);
        }
        Ok(Patch { hunks })
    }
}

impl fmt::Display for Hunk {
    /// Writes the header and the lines, each ending in a newline.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let old = Span {
            start: self.old_start,
            len: self.old_lines().len(),
        };
        let new = Span {
            start: self.new_start,
            len: self.new_lines().len(),
        };
        writeln!(f, "@@ -{} +{} @@", old.format(), new.format())?;
        for line in &self.lines {
            let sign = match line {
                Line::Context(_) => ' ',
                Line::Removed(_) => '-',
                Line::Added(_) => '+',
            };
            write!(f, "{sign}{}", line.text())?;
            if !line.text().ends_with('\n') {
                writeln!(f, "\n{NO_NEWLINE}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Patch {
    /// Writes the hunks one after another, with no file names.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hunks.iter().try_for_each(|hunk| write!(f, "{hunk}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_are_written_by_length() {
        assert_eq!(
            [0, 1, 2].map(|len| Span { start: 4, len }.format()),
            ["4,0", "5", "5,2"]
        );
    }

    #[test]
    fn line_zero_holds_no_lines() {
        assert_eq!(
            ["0,0", "0", "1,1"].map(Span::parse),
            [
                Some(Span { start: 0, len: 0 }),
                None,
                Some(Span { start: 0, len: 1 })
            ]
        );
    }
}
