//! Drawing a layout as text.

use std::fmt;
use std::ops::Range;

use crate::{Content, Layout, Node, Rect};

const UP: usize = 1;
const RIGHT: usize = 2;
const DOWN: usize = 4;
const LEFT: usize = 8;

/// The character for each set of arms, indexed by the sum of the arms.
const JOINTS: [char; 16] = [
    ' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼',
];

/// Returns the arms that a straight line over `cells` has at `position`, one of them:
/// `back` unless that is the first, and `ahead` unless it is the last.
fn line_arms(cells: Range<usize>, position: usize, back: usize, ahead: usize) -> usize {
    let back = if position > cells.start { back } else { 0 };
    let ahead = if position + 1 < cells.end { ahead } else { 0 };
    back | ahead
}

/// Returns the arms that the outline of `rect` has in one of the rectangle's cells.
/// The outline is four straight lines, over the whole of its first and last row and
/// of its first and last column. So a rectangle that is one cell high is a plain line,
/// and a single cell has no arms.
fn outline_arms(rect: Rect, x: usize, y: usize) -> usize {
    let mut arms = 0;
    if [rect.y, rect.bottom() - 1].contains(&y) {
        arms |= line_arms(rect.x..rect.right(), x, LEFT, RIGHT);
    }
    if [rect.x, rect.right() - 1].contains(&x) {
        arms |= line_arms(rect.y..rect.bottom(), y, UP, DOWN);
    }
    arms
}

/// A grid of characters. Whatever is drawn outside it is dropped.
#[derive(Debug, Clone)]
pub struct Canvas {
    rows: Vec<Vec<char>>,
}

impl Canvas {
    /// Makes a canvas of this size, filled with spaces.
    pub fn new(width: usize, height: usize) -> Canvas {
        Canvas {
            rows: vec![vec![' '; width]; height],
        }
    }

    /// Returns the cell in column `x` and row `y`, if both the canvas and `clip` have it.
    fn cell(&mut self, x: usize, y: usize, clip: Rect) -> Option<&mut char> {
        self.rows
            .get_mut(y)?
            .get_mut(x)
            .filter(|_| clip.contains(x, y))
    }

    /// Writes one line of text to the right from a cell, in the cells within `clip`.
    /// A `' '` leaves its cell as it was.
    pub fn write(&mut self, x: usize, y: usize, text: &str, clip: Rect) {
        for (column, character) in (x..).zip(text.chars()) {
            if let Some(cell) = self.cell(column, y, clip).filter(|_| character != ' ') {
                *cell = character;
            }
        }
    }

    /// Draws the outline of `rect`, in the cells within `clip`. Where a cell already
    /// holds one of the `JOINTS`, the new arms are joined to its own. Any other
    /// character is replaced. A cell in which the outline has no arms stays as it was.
    pub fn outline(&mut self, rect: Rect, clip: Rect) {
        for y in rect.y..rect.bottom() {
            for x in rect.x..rect.right() {
                let arms = outline_arms(rect, x, y);
                if let Some(cell) = self.cell(x, y, clip).filter(|_| arms != 0) {
                    let old = JOINTS.iter().position(|joint| joint == cell).unwrap_or(0);
                    *cell = JOINTS[old | arms];
                }
            }
        }
    }

    /// Draws a layout within `clip`, in this order:
    ///
    /// 1. the outline of its box, if it has a border;
    /// 2. if it has `rules`, the outline of each child's box outset by the child's
    ///    margin and one more cell. These show only within its own box;
    /// 3. its text, typeset in the width of its content from the top, or its children
    ///    in the order of the flow. These show only within its content.
    pub fn paint(&mut self, layout: &Layout, clip: Rect) {
        let (style, content) = (&layout.node.style, layout.content);
        if style.border {
            self.outline(layout.rect, clip);
        }
        for child in layout.children.iter().filter(|_| style.rules) {
            let around = child.node.style.margin.thickened(1);
            self.outline(child.rect.outset(around), clip.intersect(layout.rect));
        }
        let inside = clip.intersect(content);
        if let Content::Text(text) = &layout.node.content {
            for (y, line) in (content.y..).zip(style.text.typeset(text, content.width)) {
                self.write(content.x, y, &line, inside);
            }
        }
        for child in &layout.children {
            self.paint(child, inside);
        }
    }
}

impl fmt::Display for Canvas {
    /// Writes every row, without any `' '` at its end, and a `\n` after each.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in &self.rows {
            writeln!(
                f,
                "{}",
                row.iter().collect::<String>().trim_end_matches(' ')
            )?;
        }
        Ok(())
    }
}

/// Lays out a tree by [`Layout::new`], paints it on a canvas of that width and height,
/// and returns the canvas as text. With no height, the canvas ends where the root's
/// bottom margin does.
pub fn render(root: &Node, width: usize, height: Option<usize>) -> String {
    let layout = Layout::new(root, width, height);
    let height = height.unwrap_or(layout.rect.bottom() + root.style.margin.bottom);
    let mut canvas = Canvas::new(width, height);
    canvas.paint(&layout, Rect::new(0, 0, width, height));
    canvas.to_string()
}
