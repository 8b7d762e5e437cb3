//! Where the solver learns which releases exist.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::{ParseError, Requirement, Version};

/// Accepts a package name: a lower-case ASCII letter, and then any of those, digits,
/// `-` and `_`. Anything else is [`ParseError::Name`] with the text.
pub(crate) fn parse_name(text: &str) -> Result<String, ParseError> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    if text.starts_with(|c: char| c.is_ascii_lowercase()) && text.chars().all(allowed) {
        Ok(text.to_string())
    } else {
        Err(ParseError::Name(text.to_string()))
    }
}

/// A need for another package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependency {
    /// The name of the package that is needed.
    pub name: String,
    /// The versions that will do.
    pub requirement: Requirement,
}

impl FromStr for Dependency {
    type Err = ParseError;

    /// Reads a name, a space and a requirement, such as `log >=1.2, <3`. A name alone
    /// requires `*`. Surrounding spaces are ignored, and the name is checked first.
    fn from_str(text: &str) -> Result<Dependency, ParseError> {
        let text = text.trim();
        let (name, requirement) = text.split_once(' ').unwrap_or((text, "*"));
        Ok(Dependency {
            name: parse_name(name)?,
            requirement: requirement.parse()?,
        })
    }
}

/// One published version of a package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Release {
    /// Its version.
    pub version: Version,
    /// What it needs, in the order given by its author.
    pub dependencies: Vec<Dependency>,
    /// Whether its author has withdrawn it.
    pub yanked: bool,
}

/// Anything that can list the releases of a package.
pub trait Source {
    /// Returns the package's releases in any order, with yanked ones, and each version
    /// once. An unknown package has none.
    fn releases(&self, name: &str) -> Vec<Release>;

    /// Returns the highest version that is neither yanked nor a pre-release.
    fn latest(&self, name: &str) -> Option<Version> {
        self.releases(name)
            .into_iter()
            .filter(|release| !release.yanked && !release.version.is_prerelease())
            .map(|release| release.version)
            .max()
    }
}

/// A [`Source`] held in memory.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    packages: BTreeMap<String, BTreeMap<Version, Release>>,
}

impl Registry {
    /// Adds a release that is not yanked, replacing any of the same name and version.
    /// The name, version and dependencies are read in that order; the first error is
    /// returned and changes nothing.
    pub fn publish(
        &mut self,
        name: &str,
        version: &str,
        dependencies: &[&str],
    ) -> Result<(), ParseError> {
        let name = parse_name(name)?;
        let version: Version = version.parse()?;
        let dependencies = dependencies
            .iter()
            .map(|text| text.parse())
            .collect::<Result<_, _>>()?;
        let release = Release {
            version: version.clone(),
            dependencies,
            yanked: false,
        };
        self.packages
            .entry(name)
            .or_default()
            .insert(version, release);
        Ok(())
    }

    /// Marks a release as yanked. Returns false if it is unknown or already yanked.
    pub fn yank(&mut self, name: &str, version: &Version) -> bool {
        match self
            .packages
            .get_mut(name)
            .and_then(|releases| releases.get_mut(version))
        {
            Some(release) if !release.yanked => {
                release.yanked = true;
                true
            }
            _ => false,
        }
    }
}

impl Source for Registry {
    /// Returns copies of all that was published under `name`.
    fn releases(&self, name: &str) -> Vec<Release> {
        self.packages
            .get(name)
            .map(|releases| releases.values().cloned().collect())
            .unwrap_or_default()
    }
}
