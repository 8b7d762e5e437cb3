//! Lengths, and limits on them.

/// A width or a height, as a style gives it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Length {
    /// Left to the layout.
    #[default]
    Auto,
    /// A number of cells.
    Cells(usize),
    /// Hundredths of a basis, which is usually the parent's content. It may pass 100.
    Percent(usize),
}

impl Length {
    /// Returns the number of cells, or `None` for `Auto` and for a percentage with
    /// no basis. A percentage is rounded to the nearest cell, and an exact half is
    /// rounded down, so that two halves of a basis always fit in it.
    pub fn resolve(self, basis: Option<usize>) -> Option<usize> {
        match self {
            Length::Auto => None,
            Length::Cells(cells) => Some(cells),
            Length::Percent(percent) => {
                let hundredths = basis? * percent;
                Some(hundredths / 100 + usize::from(hundredths % 100 > 50))
            }
        }
    }
}

/// The least and the most that a size may be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    pub min: usize,
    /// `None` sets no limit.
    pub max: Option<usize>,
}

impl Limits {
    /// Returns the allowed size that is nearest to `size`. Where the minimum is
    /// above the maximum, the minimum wins.
    pub fn clamp(self, size: usize) -> usize {
        self.max.map_or(size, |max| size.min(max)).max(self.min)
    }

    /// Returns these limits with the minimum raised to `floor`, if it is lower.
    pub fn at_least(self, floor: usize) -> Limits {
        Limits {
            min: self.min.max(floor),
            max: self.max,
        }
    }
}

/// What a style says about a box's size along one axis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    pub size: Length,
    pub min: Length,
    pub max: Length,
}

impl Extent {
    /// Resolves the minimum and the maximum. One that doesn't resolve sets no limit.
    pub fn limits(self, basis: Option<usize>) -> Limits {
        Limits {
            min: self.min.resolve(basis).unwrap_or(0),
            max: self.max.resolve(basis),
        }
    }
}

/// The widths that something can use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Widths {
    /// With every line break taken.
    pub min: usize,
    /// With no line break but the forced ones.
    pub max: usize,
}

impl Widths {
    /// Returns both widths with `amount` added.
    pub fn widened(self, amount: usize) -> Widths {
        Widths {
            min: self.min + amount,
            max: self.max + amount,
        }
    }

    /// Returns the largest minimum and the largest maximum of `all`, or zeros if
    /// it is empty.
    pub fn widest(all: &[Widths]) -> Widths {
        Widths {
            min: all.iter().map(|widths| widths.min).max().unwrap_or(0),
            max: all.iter().map(|widths| widths.max).max().unwrap_or(0),
        }
    }
}
