//! The versions that were chosen, and how two such choices differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use crate::registry::parse_name;
use crate::{Graph, ParseError, Version};

/// What is recorded about one package.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Entry {
    version: Version,
    needs: BTreeSet<String>,
}

/// How one package, named by the first field, differs between two lockfiles.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// It is only in the new lockfile.
    Added(String, Version),
    /// It is only in the old lockfile.
    Removed(String, Version),
    /// It went from the first version to the higher second one.
    Upgraded(String, Version, Version),
    /// It went from the first version to the lower second one.
    Downgraded(String, Version, Version),
}

impl Change {
    /// Tells whether users of the package may break: it was removed or downgraded, or
    /// upgraded to a version that is not compatible with the old one.
    pub fn is_breaking(&self) -> bool {
        match self {
            Change::Added(..) => false,
            Change::Upgraded(_, old, new) => !old.is_compatible_with(new),
            Change::Removed(..) | Change::Downgraded(..) => true,
        }
    }
}

/// One version for each package, with the names of the packages that it needs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lockfile {
    entries: BTreeMap<String, Entry>,
}

impl Lockfile {
    /// Records a package, replacing any of that name. Repeated needs count once.
    pub fn insert(&mut self, name: &str, version: Version, needs: &[&str]) {
        let needs = needs.iter().map(|need| need.to_string()).collect();
        self.entries
            .insert(name.to_string(), Entry { version, needs });
    }

    /// Returns the version of a package, if it is recorded.
    pub fn version(&self, name: &str) -> Option<&Version> {
        self.entries.get(name).map(|entry| &entry.version)
    }

    /// Returns the graph with a node for each package and an edge for each need.
    pub fn graph(&self) -> Graph<String> {
        let mut graph = Graph::default();
        for (name, entry) in &self.entries {
            graph.add_node(name.clone());
            for need in &entry.needs {
                graph.add_edge(name.clone(), need.clone());
            }
        }
        graph
    }

    /// Returns how the versions in `new` differ from these, in order of name.
    pub fn changes_to(&self, new: &Lockfile) -> Vec<Change> {
        let names: BTreeSet<&String> = self.entries.keys().chain(new.entries.keys()).collect();
        let mut changes = Vec::new();
        for name in names.into_iter().cloned() {
            match (self.version(&name).cloned(), new.version(&name).cloned()) {
                (None, Some(new)) => changes.push(Change::Added(name, new)),
                (Some(old), None) => changes.push(Change::Removed(name, old)),
                (Some(old), Some(new)) if old < new => {
                    changes.push(Change::Upgraded(name, old, new))
                }
                (Some(old), Some(new)) if old > new => {
                    changes.push(Change::Downgraded(name, old, new))
                }
                _ => {}
            }
        }
        changes
    }
}

impl fmt::Display for Lockfile {
    /// Writes a line for each package in order of name, each ending in a newline: its
    /// name, its version and its needs in order of name, with a space between each.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, entry) in &self.entries {
            write!(f, "{name} {}", entry.version)?;
            for need in &entry.needs {
                write!(f, " {need}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl FromStr for Lockfile {
    type Err = ParseError;

    /// Reads what `Display` writes, in any order and with any spacing. Blank lines and
    /// lines whose first word starts with `#` are skipped, but counted. The first line
    /// with an invalid name or need, a missing or invalid version, or a package that
    /// was listed before is reported as [`ParseError::Line`].
    fn from_str(text: &str) -> Result<Lockfile, ParseError> {
        let mut lockfile = Lockfile::default();
        for (index, line) in text.lines().enumerate() {
            let invalid = || ParseError::Line(index + 1);
            let mut words = line.split_whitespace();
            let Some(name) = words.next().filter(|word| !word.starts_with('#')) else {
                continue;
            };
            let version = words
                .next()
                .and_then(|word| word.parse().ok())
                .ok_or_else(invalid)?;
            let needs: Vec<&str> = words.collect();
            let names_are_valid = needs
                .iter()
                .chain([&name])
                .all(|word| parse_name(word).is_ok());
            if !names_are_valid || lockfile.version(name).is_some() {
                return Err(invalid());
            }
            lockfile.insert(name, version, &needs);
        }
        Ok(lockfile)
    }
}
