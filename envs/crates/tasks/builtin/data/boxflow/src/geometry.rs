//! Rectangles, and the bands around them.

use std::fmt;

/// One of the two directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// From left to right.
    Horizontal,
    /// From top to bottom.
    Vertical,
}

/// The thickness of a band on each side of a rectangle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Edges {
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
    pub left: usize,
}

impl Edges {
    /// Makes edges from their four sides, clockwise from the top.
    pub fn new(top: usize, right: usize, bottom: usize, left: usize) -> Edges {
        Edges {
            top,
            right,
            bottom,
            left,
        }
    }

    /// Reads one to four values, clockwise from the top. A missing right or bottom
    /// copies the top, and a missing left copies the right. Any other number of
    /// values gives `None`.
    pub fn from_shorthand(values: &[usize]) -> Option<Edges> {
        match *values {
            [all] => Some(Edges::new(all, all, all, all)),
            [ends, sides] => Some(Edges::new(ends, sides, ends, sides)),
            [top, sides, bottom] => Some(Edges::new(top, sides, bottom, sides)),
            [top, right, bottom, left] => Some(Edges::new(top, right, bottom, left)),
            _ => None,
        }
    }

    /// Returns these edges with `amount` added to each side.
    pub fn thickened(self, amount: usize) -> Edges {
        Edges::new(
            self.top + amount,
            self.right + amount,
            self.bottom + amount,
            self.left + amount,
        )
    }

    /// Returns the room that they take along an axis: left and right together for
    /// the horizontal one, top and bottom for the vertical.
    pub fn along(self, axis: Axis) -> usize {
        match axis {
            Axis::Horizontal => self.left + self.right,
            Axis::Vertical => self.top + self.bottom,
        }
    }
}

/// A rectangle of cells. `x` and `y` are its top left corner, counted from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    /// Makes a rectangle from its top left corner and its size.
    pub fn new(x: usize, y: usize, width: usize, height: usize) -> Rect {
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    /// Returns the first column to the right of it.
    pub fn right(self) -> usize {
        self.x + self.width
    }

    /// Returns the first row below it.
    pub fn bottom(self) -> usize {
        self.y + self.height
    }

    /// Tells whether the cell in column `x` and row `y` is one of its cells.
    pub fn contains(self, x: usize, y: usize) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// Returns it moved right by `dx` and down by `dy`.
    pub fn shifted(self, dx: usize, dy: usize) -> Rect {
        Rect::new(self.x + dx, self.y + dy, self.width, self.height)
    }

    /// Returns what is left inside `edges`. The corner moves in by the left and top
    /// edges, but by no more than the width and the height.
    pub fn inset(self, edges: Edges) -> Rect {
        Rect::new(
            self.x + edges.left.min(self.width),
            self.y + edges.top.min(self.height),
            self.width.saturating_sub(edges.along(Axis::Horizontal)),
            self.height.saturating_sub(edges.along(Axis::Vertical)),
        )
    }

    /// Moves each side out by its edge. The left and top sides stop at 0, which
    /// doesn't change where the other two end up.
    pub fn outset(self, edges: Edges) -> Rect {
        let x = self.x.saturating_sub(edges.left);
        let y = self.y.saturating_sub(edges.top);
        Rect::new(
            x,
            y,
            self.right() + edges.right - x,
            self.bottom() + edges.bottom - y,
        )
    }

    /// Returns the cells that both have. If they have none, the result is
    /// `Rect::default()`, wherever they are.
    pub fn intersect(self, other: Rect) -> Rect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self.right().min(other.right());
        let bottom = self.bottom().min(other.bottom());
        if x < right && y < bottom {
            Rect::new(x, y, right - x, bottom - y)
        } else {
            Rect::default()
        }
    }
}

impl fmt::Display for Rect {
    /// Writes the width, the height, `x` and `y`, as in `8x2+3+0`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}+{}+{}", self.width, self.height, self.x, self.y)
    }
}
