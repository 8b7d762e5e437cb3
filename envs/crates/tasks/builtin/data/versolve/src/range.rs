//! Sets of ordered values, kept as intervals.

use std::cmp::{max, min, Ordering};
use std::fmt;

/// A place between values, where an interval can begin or end.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Cut<T> {
    /// Before every value.
    Start,
    /// Just before this value.
    Below(T),
    /// Just after this value.
    Above(T),
    /// After every value.
    End,
}

impl<T: Ord> Ord for Cut<T> {
    /// Orders cuts by their place: by value first, and `Below` before `Above` for
    /// the same value. `Start` is the least and `End` the greatest.
    fn cmp(&self, other: &Self) -> Ordering {
        let [this, that] = [self, other].map(|cut| match cut {
            Cut::Start => (0, None, false),
            Cut::Below(value) => (1, Some(value), false),
            Cut::Above(value) => (1, Some(value), true),
            Cut::End => (2, None, false),
        });
        this.cmp(&that)
    }
}

impl<T: Ord> PartialOrd for Cut<T> {
    /// Agrees with [`Ord`].
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A set of values. It assumes that there is room between any two different values,
/// and before and after all. Two ranges are equal if they are the same set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Range<T> {
    /// Pairs of a lower and an upper cut. All the cuts ascend strictly, so that no
    /// interval is empty and no two touch.
    intervals: Vec<(Cut<T>, Cut<T>)>,
}

impl<T: Ord + Clone> Range<T> {
    /// Makes the union of any intervals, which may be empty or reversed (these hold
    /// nothing), unsorted, touching or overlapping.
    fn normalize(mut intervals: Vec<(Cut<T>, Cut<T>)>) -> Self {
        intervals.retain(|(low, high)| low < high);
        intervals.sort();
        let mut merged: Vec<(Cut<T>, Cut<T>)> = Vec::new();
        for (low, high) in intervals {
            match merged.last_mut() {
                Some((_, end)) if low <= *end => *end = max(end.clone(), high),
                _ => merged.push((low, high)),
            }
        }
        Range { intervals: merged }
    }

    /// Returns the set of no values.
    pub fn empty() -> Self {
        Range {
            intervals: Vec::new(),
        }
    }

    /// Returns the set of all values.
    pub fn full() -> Self {
        Range::normalize(vec![(Cut::Start, Cut::End)])
    }

    /// Returns the set of just this value.
    pub fn exactly(value: T) -> Self {
        Range::normalize(vec![(Cut::Below(value.clone()), Cut::Above(value))])
    }

    /// Returns the set of `value` and everything greater.
    pub fn at_least(value: T) -> Self {
        Range::normalize(vec![(Cut::Below(value), Cut::End)])
    }

    /// Returns the set of `value` and everything less.
    pub fn at_most(value: T) -> Self {
        Range::normalize(vec![(Cut::Start, Cut::Above(value))])
    }

    /// Returns the values from `low` up to but not including `high`, which are none
    /// unless `low` is less than `high`.
    pub fn between(low: T, high: T) -> Self {
        Range::normalize(vec![(Cut::Below(low), Cut::Below(high))])
    }

    /// Tells whether the set has no values.
    pub fn is_empty(&self) -> bool {
        self.intervals.is_empty()
    }

    /// Tells whether `value` is in the set.
    pub fn contains(&self, value: &T) -> bool {
        let cut = Cut::Below(value.clone());
        self.intervals
            .iter()
            .any(|(low, high)| *low <= cut && cut < *high)
    }

    /// Returns the values that are in either set.
    pub fn union(&self, other: &Self) -> Self {
        Range::normalize([self.intervals.clone(), other.intervals.clone()].concat())
    }

    /// Returns the values that are in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        let mut overlaps = Vec::new();
        for (low, high) in &self.intervals {
            for (other_low, other_high) in &other.intervals {
                overlaps.push((max(low, other_low).clone(), min(high, other_high).clone()));
            }
        }
        Range::normalize(overlaps)
    }

    /// Returns the values that are not in the set.
    pub fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut previous = Cut::Start;
        for (low, high) in &self.intervals {
            gaps.push((previous, low.clone()));
            previous = high.clone();
        }
        gaps.push((previous, Cut::End));
        Range::normalize(gaps)
    }

    /// Tells whether every value of this set is also in `other`.
    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.intersection(&other.complement()).is_empty()
    }
}

/// Describes one interval that is not empty: `*` for everything, `=V` for a single
/// value, and otherwise its lower bound (`>=V` or `>V`) and upper bound (`<V` or
/// `<=V`), where it has them, joined by `, `.
fn describe<T: fmt::Display + PartialEq>(low: &Cut<T>, high: &Cut<T>) -> String {
    let mut bounds = Vec::new();
    match (low, high) {
        (Cut::Start, Cut::End) => return "*".to_string(),
        (Cut::Below(a), Cut::Above(b)) if a == b => return format!("={a}"),
        (Cut::Below(value), _) => bounds.push(format!(">={value}")),
        (Cut::Above(value), _) => bounds.push(format!(">{value}")),
        _ => {}
    }
    match high {
        Cut::Below(value) => bounds.push(format!("<{value}")),
        Cut::Above(value) => bounds.push(format!("<={value}")),
        _ => {}
    }
    bounds.join(", ")
}

impl<T: fmt::Display + PartialEq> fmt::Display for Range<T> {
    /// Writes the intervals in ascending order, joined by ` || `, as in
    /// `<1 || =2 || >3, <=4`. The full set is `*` and the empty set is `none`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.intervals.is_empty() {
            return f.write_str("none");
        }
        let parts: Vec<String> = self
            .intervals
            .iter()
            .map(|(low, high)| describe(low, high))
            .collect();
        f.write_str(&parts.join(" || "))
    }
}
