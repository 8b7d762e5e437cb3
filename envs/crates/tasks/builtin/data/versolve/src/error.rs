//! What can go wrong in reading text and in solving.

use std::fmt;

use crate::{Requirement, Version};

/// Text that could not be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ParseError {
    /// Displays as `invalid version "TEXT"`.
    Version(String),
    /// One comparator of a requirement. Displays as `invalid comparator "TEXT"`.
    Comparator(String),
    /// A package name. Displays as `invalid name "TEXT"`.
    Name(String),
    /// A line of a lockfile, counted from 1. Displays as `invalid line N`.
    Line(usize),
}

impl fmt::Display for ParseError {
    /// Writes the text that the variant documents.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParseError::Version(text) => write!(f, "invalid version \"{text}\""),
            ParseError::Comparator(text) => write!(f, "invalid comparator \"{text}\""),
            ParseError::Name(text) => write!(f, "invalid name \"{text}\""),
            ParseError::Line(number) => write!(f, "invalid line {number}"),
        }
    }
}

impl std::error::Error for ParseError {}

/// A requirement on some package, and who made it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Demand {
    /// The name and version of the dependent package, or `None` for the root.
    pub by: Option<(String, Version)>,
    /// The versions that it accepts.
    pub requirement: Requirement,
}

impl fmt::Display for Demand {
    /// Writes `NAME VERSION needs REQUIREMENT`, or `root needs REQUIREMENT`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.by {
            Some((name, version)) => write!(f, "{name} {version} needs {}", self.requirement),
            None => write!(f, "root needs {}", self.requirement),
        }
    }
}

/// A package at which the solver could not go on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// The name of the package.
    pub package: String,
    /// Every demand on it at that point, in the order in which they were made.
    pub demands: Vec<Demand>,
}

impl fmt::Display for Conflict {
    /// Writes `cannot choose PACKAGE: ` and then the demands, joined by `; `.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let demands: Vec<String> = self.demands.iter().map(Demand::to_string).collect();
        write!(f, "cannot choose {}: {}", self.package, demands.join("; "))
    }
}

impl std::error::Error for Conflict {}
