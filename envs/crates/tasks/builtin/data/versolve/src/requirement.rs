//! Which versions a dependent accepts.
//!
//! A requirement is one or more alternatives with `||` between them. An alternative
//! is one or more comparators with commas between them, which must all hold. A
//! comparator is `*`, or an optional operator and a version of one to three numbers.
//! Spaces may surround comparators and follow operators.
//!
//! A version with three numbers stands for itself, and a shorter one for its whole
//! series: `1.2` is `>=1.2.0, <1.3.0`, and `1` is `>=1.0.0, <2.0.0`.
//!
//! | operator | accepts |
//! |---|---|
//! | `=`, `!=` | what the version stands for; everything else |
//! | `>`, `<` | everything above, or below, all that it stands for |
//! | `>=`, `<=` | the same, and also what it stands for |
//! | `~` | from the version to the next minor, or the next major if only that is given |
//! | `^` or none | from the version to the next change of its first given number that is not 0, or of the last given number if all are 0 |

use std::fmt;
use std::str::FromStr;

use crate::version::parse_partial;
use crate::{ParseError, Range, Version};

/// Splits a comparator into its operator, the longest that fits or `^` if it has
/// none, and the rest without leading spaces.
fn split_operator(text: &str) -> (&'static str, &str) {
    for operator in [">=", "<=", "!=", ">", "<", "=", "~", "^"] {
        if let Some(rest) = text.strip_prefix(operator) {
            return (operator, rest.trim_start());
        }
    }
    ("^", text)
}

/// Returns the range of an operator from the module's table, applied to a version of
/// which `given` numbers (1 to 3) were written.
fn operator_range(operator: &str, version: &Version, given: usize) -> Range<Version> {
    let last = given - 1;
    let up_to = |index| Range::between(version.clone(), version.bump(index));
    let series = if given == 3 {
        Range::exactly(version.clone())
    } else {
        up_to(last)
    };
    let at_least = Range::at_least(version.clone());
    match operator {
        "=" => series,
        "!=" => series.complement(),
        ">=" => at_least,
        ">" => at_least.intersection(&series.complement()),
        "<" => at_least.complement(),
        "<=" => at_least.complement().union(&series),
        "~" => up_to(last.min(1)),
        _ => up_to(version.leading_index().min(last)),
    }
}

/// A set of acceptable versions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requirement {
    range: Range<Version>,
    /// The numbers of each pre-release that a comparator names.
    prereleases: Vec<[u64; 3]>,
}

impl Requirement {
    /// Reads one comparator without surrounding spaces, or returns `None`.
    fn comparator(text: &str) -> Option<Requirement> {
        if text == "*" {
            return Some(Requirement {
                range: Range::full(),
                prereleases: Vec::new(),
            });
        }
        let (operator, rest) = split_operator(text);
        let (version, given) = parse_partial(rest)?;
        let mut prereleases = Vec::new();
        if version.is_prerelease() {
            prereleases.push(version.numbers());
        }
        Some(Requirement {
            range: operator_range(operator, &version, given),
            prereleases,
        })
    }

    /// Returns the versions within the bounds, whether pre-releases or not.
    pub fn range(&self) -> &Range<Version> {
        &self.range
    }

    /// Tells whether `version` is acceptable. It must be in the range. A pre-release
    /// also needs some comparator to name a pre-release with the same three numbers.
    pub fn matches(&self, version: &Version) -> bool {
        self.range.contains(version)
            && (!version.is_prerelease() || self.prereleases.contains(&version.numbers()))
    }
}

impl FromStr for Requirement {
    type Err = ParseError;

    /// Reads the syntax that the module describes. The first bad or empty comparator
    /// is reported, without surrounding spaces, as [`ParseError::Comparator`].
    fn from_str(text: &str) -> Result<Requirement, ParseError> {
        let mut range = Range::empty();
        let mut prereleases = Vec::new();
        for alternative in text.split("||") {
            let mut all = Range::full();
            for part in alternative.split(',').map(str::trim) {
                let one = Requirement::comparator(part)
                    .ok_or_else(|| ParseError::Comparator(part.to_string()))?;
                all = all.intersection(&one.range);
                prereleases.extend(one.prereleases);
            }
            range = range.union(&all);
        }
        Ok(Requirement { range, prereleases })
    }
}

impl fmt::Display for Requirement {
    /// Writes the range.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.range)
    }
}
