//! Setting text in a box of a given width.

use crate::{join_pieces, split_evenly, split_pieces, Breaking, Piece, Widths};

/// Where a line of text goes in its width.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TextAlign {
    /// At the left side.
    #[default]
    Left,
    /// At the right side.
    Right,
    /// In the middle. An odd free cell goes after it.
    Center,
    /// Spread to both sides, apart from the lines that close a paragraph.
    Justify,
}

/// How text is set.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TextStyle {
    pub breaking: Breaking,
    pub align: TextAlign,
    /// The most lines that are shown, of all paragraphs together.
    pub max_lines: Option<usize>,
}

/// A line before it is aligned.
struct Line {
    text: String,
    /// Whether it is the last of its paragraph, or the last before dropped lines.
    closes: bool,
}

/// Ends a line with `…`, whether or not it would have fitted. As much of it is kept
/// as leaves room for that in `width`, without any spaces at the end of what is kept.
/// Only `' '` is a space here. A width of 0 counts as 1.
pub fn ellipsize(line: &str, width: usize) -> String {
    let kept: String = line.chars().take(width.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end_matches(' '))
}

/// Widens a line by `free` cells, which [`split_evenly`] shares among the single
/// spaces between its words. The larger shares go to the first spaces, or with
/// `from_right` to the last. A line with no space stays as it is.
fn spread(line: &str, free: usize, from_right: bool) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    let mut shares = split_evenly(free, words.len() - 1);
    if from_right {
        shares.reverse();
    }
    let mut text = words[0].to_string();
    for (word, share) in words[1..].iter().zip(shares) {
        text.push_str(&" ".repeat(share + 1));
        text.push_str(word);
    }
    text
}

impl TextStyle {
    /// Returns the widths that `text` can use. Each `\n` separates two paragraphs.
    /// The maximum is that of the widest paragraph, with its pieces joined into one
    /// line. The minimum is that of the widest piece, or with `Breaking::Never` the
    /// same as the maximum. `max_lines` plays no part.
    pub fn widths(&self, text: &str) -> Widths {
        let measure = |paragraph: &str| {
            let pieces = split_pieces(paragraph);
            let max = join_pieces(&pieces).chars().count();
            let min = match self.breaking {
                Breaking::Never => max,
                _ => pieces.iter().map(Piece::width).max().unwrap_or(0),
            };
            Widths { min, max }
        };
        Widths::widest(&text.split('\n').map(measure).collect::<Vec<_>>())
    }

    /// Breaks every paragraph of `text` into lines. Each `\n` separates two
    /// paragraphs, so an empty text is one empty line, and a final `\n` adds one.
    fn break_text(&self, text: &str, width: usize) -> Vec<Line> {
        let mut lines = Vec::new();
        for paragraph in text.split('\n') {
            let broken = self.breaking.lines(paragraph, width);
            let count = broken.len();
            for (index, text) in broken.into_iter().enumerate() {
                lines.push(Line {
                    text,
                    closes: index + 1 == count,
                });
            }
        }
        lines
    }

    /// Drops the lines past `max_lines`. If any are dropped, the last that is kept
    /// now closes its paragraph. That line, and any other that is wider than `width`,
    /// goes through [`ellipsize`], once.
    fn cut(&self, mut lines: Vec<Line>, width: usize) -> Vec<Line> {
        let count = lines.len();
        lines.truncate(self.max_lines.unwrap_or(count));
        let kept = lines.len();
        for (index, line) in lines.iter_mut().enumerate() {
            let hides_more = kept < count && index + 1 == kept;
            if hides_more || line.text.chars().count() > width {
                line.text = ellipsize(&line.text, width);
            }
            line.closes |= hides_more;
        }
        lines
    }

    /// Aligns a line that fits in `width`, by spaces before it or inside it and never
    /// after it. An empty line stays empty. `Justify` leaves a closing line at the
    /// left, and spreads any other: from the right if `index` is odd.
    fn align_line(&self, line: &Line, index: usize, width: usize) -> String {
        let free = width - line.text.chars().count();
        let indent = match self.align {
            _ if line.text.is_empty() => 0,
            TextAlign::Justify if !line.closes => return spread(&line.text, free, index % 2 == 1),
            TextAlign::Left | TextAlign::Justify => 0,
            TextAlign::Right => free,
            TextAlign::Center => free / 2,
        };
        " ".repeat(indent) + &line.text
    }

    /// Returns the lines of `text`, broken, then cut, then aligned. A line's index is
    /// counted from 0 through the whole text. A width of 0 counts as 1 in every step.
    pub fn typeset(&self, text: &str, width: usize) -> Vec<String> {
        let width = width.max(1);
        self.cut(self.break_text(text, width), width)
            .iter()
            .enumerate()
            .map(|(index, line)| self.align_line(line, index, width))
            .collect()
    }
}
