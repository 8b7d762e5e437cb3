//! The error type of the crate.

use std::fmt;

/// Why a date or a rule was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// The text is not a date. Displays as `invalid date: TEXT`.
    InvalidDate(String),
    /// A part of a rule has no `=`. Displays as `malformed part: PART`.
    MalformedPart(String),
    /// A rule has this unknown key. Displays as `unknown key: KEY`.
    UnknownKey(String),
    /// A rule has this key twice. Displays as `duplicate key: KEY`.
    DuplicateKey(String),
    /// The value of this key is not allowed. Displays as `invalid value for KEY`.
    InvalidValue(String),
    /// A rule has no `FREQ`. Displays as `FREQ is required`.
    MissingFrequency,
    /// A rule has two ends. Displays as `COUNT and UNTIL exclude each other`.
    ConflictingEnds,
}

impl fmt::Display for Error {
    /// Writes the text that the variant documents.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::InvalidDate(text) => write!(f, "invalid date: {text}"),
            Error::MalformedPart(part) => write!(f, "malformed part: {part}"),
            Error::UnknownKey(key) => write!(f, "unknown key: {key}"),
            Error::DuplicateKey(key) => write!(f, "duplicate key: {key}"),
            Error::InvalidValue(key) => write!(f, "invalid value for {key}"),
            Error::MissingFrequency => f.write_str("FREQ is required"),
            Error::ConflictingEnds => f.write_str("COUNT and UNTIL exclude each other"),
        }
    }
}

impl std::error::Error for Error {}
