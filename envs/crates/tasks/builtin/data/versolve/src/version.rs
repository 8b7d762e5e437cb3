//! Version numbers and their order.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::ParseError;

/// Reads a number made of ASCII digits only, with no leading zero unless it is `0`
/// itself. Returns `None` for other text and for numbers too large for `u32`.
pub(crate) fn parse_number(text: &str) -> Option<u64> {
    let padded = text.len() > 1 && text.starts_with('0');
    if padded || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse::<u32>().ok().map(u64::from)
}

/// One dot-separated piece of a pre-release tag. Numbers sort before words.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Identifier {
    /// Only digits.
    Number(u64),
    /// ASCII letters, digits and hyphens, but not only digits.
    Word(String),
}

impl Identifier {
    /// Reads an identifier. Returns `None` for empty text, other characters, or
    /// digits that [`parse_number`] refuses.
    fn parse(text: &str) -> Option<Identifier> {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return parse_number(text).map(Identifier::Number);
        }
        let allowed = text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        allowed.then(|| Identifier::Word(text.to_string()))
    }
}

/// A version such as `1.4.0` or `2.0.0-beta.3`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Version {
    /// The first number.
    pub major: u64,
    /// The second number.
    pub minor: u64,
    /// The third number.
    pub patch: u64,
    /// The pre-release tag, which is empty for a stable version.
    pub pre: Vec<Identifier>,
}

impl Version {
    /// Makes a stable version.
    pub fn new(major: u64, minor: u64, patch: u64) -> Version {
        Version {
            major,
            minor,
            patch,
            pre: Vec::new(),
        }
    }

    /// Tells whether the version has a pre-release tag.
    pub fn is_prerelease(&self) -> bool {
        !self.pre.is_empty()
    }

    /// Returns the major, minor and patch numbers.
    pub fn numbers(&self) -> [u64; 3] {
        [self.major, self.minor, self.patch]
    }

    /// Returns the stable version in which the number at `index` (0 for major, 1 for
    /// minor, 2 for patch) is one higher and all later numbers are 0.
    pub(crate) fn bump(&self, index: usize) -> Version {
        match index {
            0 => Version::new(self.major + 1, 0, 0),
            1 => Version::new(self.major, self.minor + 1, 0),
            _ => Version::new(self.major, self.minor, self.patch + 1),
        }
    }

    /// Returns the index of the first number that is not 0, or 2 if all are 0.
    pub(crate) fn leading_index(&self) -> usize {
        self.numbers()
            .iter()
            .position(|&number| number != 0)
            .unwrap_or(2)
    }

    /// Tells whether the two versions have the same numbers up to and including the
    /// first that is not 0. Pre-release tags are ignored.
    pub fn is_compatible_with(&self, other: &Version) -> bool {
        let index = self.leading_index();
        self.numbers()[..=index] == other.numbers()[..=index]
    }
}

impl Ord for Version {
    /// Compares major, minor and patch. With equal numbers a pre-release comes before
    /// the stable version, and two tags are compared identifier by identifier, a
    /// prefix coming first.
    fn cmp(&self, other: &Version) -> Ordering {
        self.numbers()
            .cmp(&other.numbers())
            .then_with(|| other.is_prerelease().cmp(&self.is_prerelease()))
            .then_with(|| self.pre.cmp(&other.pre))
    }
}

impl PartialOrd for Version {
    /// Agrees with [`Ord`].
    fn partial_cmp(&self, other: &Version) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    /// Writes `MAJOR.MINOR.PATCH` and, for a pre-release, `-` and the identifiers
    /// joined by dots.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)?;
        for (index, identifier) in self.pre.iter().enumerate() {
            f.write_str(if index == 0 { "-" } else { "." })?;
            match identifier {
                Identifier::Number(number) => write!(f, "{number}")?,
                Identifier::Word(word) => f.write_str(word)?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Version {
    /// Writes the same text as `Display`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads one to three dot-separated numbers, and returns the version, with 0 for
/// the missing ones, and how many were given. Only three numbers may be followed by
/// `-` and a tag of one or more dot-separated identifiers.
pub(crate) fn parse_partial(text: &str) -> Option<(Version, usize)> {
    let (head, tag) = match text.split_once('-') {
        Some((head, tag)) => (head, Some(tag)),
        None => (text, None),
    };
    let mut numbers: Vec<u64> = head.split('.').map(parse_number).collect::<Option<_>>()?;
    let given = numbers.len();
    if given > 3 || (tag.is_some() && given < 3) {
        return None;
    }
    numbers.resize(3, 0);
    let mut version = Version::new(numbers[0], numbers[1], numbers[2]);
    if let Some(tag) = tag {
        version.pre = tag
            .split('.')
            .map(Identifier::parse)
            .collect::<Option<_>>()?;
    }
    Some((version, given))
}

impl FromStr for Version {
    type Err = ParseError;

    /// Reads what `Display` writes: all three numbers, without leading zeros, and an
    /// optional tag. Anything else is [`ParseError::Version`] with the whole text.
    fn from_str(text: &str) -> Result<Version, ParseError> {
        match parse_partial(text) {
            Some((version, 3)) => Ok(version),
            _ => Err(ParseError::Version(text.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_plain_digits() {
        assert_eq!(
            ["0", "10", "01", "+1", ""].map(parse_number),
            [Some(0), Some(10), None, None, None]
        );
    }

    #[test]
    fn partial_versions_are_filled_with_zeros() {
        assert_eq!(parse_partial("3.1"), Some((Version::new(3, 1, 0), 2)));
        assert_eq!(parse_partial("3.1-rc"), None);
    }

    #[test]
    fn bumping_resets_later_numbers() {
        assert_eq!(
            [0, 1, 2].map(|index| Version::new(4, 5, 6).bump(index).numbers()),
            [[5, 0, 0], [4, 6, 0], [4, 5, 7]]
        );
    }
}
