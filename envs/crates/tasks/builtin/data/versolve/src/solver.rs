//! Choosing versions by a search with backtracking.

use std::collections::BTreeMap;

use crate::{Conflict, Demand, Dependency, Lockfile, Release, Source, Version};

/// Which versions the solver tries first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// From the highest version down.
    Newest,
    /// From the lowest version up.
    Oldest,
}

/// A point in the search.
#[derive(Debug, Clone, Default)]
struct State {
    /// The releases decided so far, by name.
    chosen: BTreeMap<String, Release>,
    /// The demands so far on each package, oldest first.
    demands: BTreeMap<String, Vec<Demand>>,
}

impl State {
    /// Records a demand for each dependency, made by `by` (`None` is the root).
    fn add_demands(&mut self, by: Option<(String, Version)>, dependencies: &[Dependency]) {
        for dependency in dependencies {
            let demand = Demand {
                by: by.clone(),
                requirement: dependency.requirement.clone(),
            };
            self.demands
                .entry(dependency.name.clone())
                .or_default()
                .push(demand);
        }
    }

    /// Tells whether `version` meets every demand on `name`, if it has any.
    fn accepts(&self, name: &str, version: &Version) -> bool {
        self.demands
            .get(name)
            .into_iter()
            .flatten()
            .all(|demand| demand.requirement.matches(version))
    }

    /// Returns the alphabetically first package that is demanded but not chosen.
    fn undecided(&self) -> Option<&String> {
        self.demands
            .keys()
            .find(|name| !self.chosen.contains_key(*name))
    }

    /// Returns the alphabetically first chosen package that fails a demand.
    fn violated(&self) -> Option<&String> {
        self.chosen
            .iter()
            .find(|(name, release)| !self.accepts(name, &release.version))
            .map(|(name, _)| name)
    }

    /// Describes a dead end at the package `name`.
    fn conflict(&self, name: &str) -> Conflict {
        Conflict {
            package: name.to_string(),
            demands: self.demands.get(name).cloned().unwrap_or_default(),
        }
    }

    /// Returns the chosen versions, each with the names of its dependencies.
    fn lockfile(&self) -> Lockfile {
        let mut lockfile = Lockfile::default();
        for (name, release) in &self.chosen {
            let needs: Vec<&str> = release
                .dependencies
                .iter()
                .map(|dependency| dependency.name.as_str())
                .collect();
            lockfile.insert(name, release.version.clone(), &needs);
        }
        lockfile
    }
}

/// Finds one version of each package that some root dependencies need.
#[derive(Debug, Clone)]
pub struct Solver<'a, S> {
    source: &'a S,
    strategy: Strategy,
    locked: Lockfile,
}

impl<'a, S: Source> Solver<'a, S> {
    /// Makes a solver with [`Strategy::Newest`] and no locked versions.
    pub fn new(source: &'a S) -> Self {
        Solver {
            source,
            strategy: Strategy::Newest,
            locked: Lockfile::default(),
        }
    }

    /// Sets the order in which versions are tried.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    /// Prefers the versions in this lockfile to all others, even if they are yanked.
    pub fn prefer(mut self, locked: Lockfile) -> Self {
        self.locked = locked;
        self
    }

    /// Returns the releases of `name` that meet the state's demands, in the order to
    /// try them: the locked one first and the rest by the strategy. A yanked release
    /// is left out unless it is the locked one.
    fn candidates(&self, state: &State, name: &str) -> Vec<Release> {
        let is_locked = |release: &Release| self.locked.version(name) == Some(&release.version);
        let mut releases = self.source.releases(name);
        releases.retain(|release| {
            state.accepts(name, &release.version) && (!release.yanked || is_locked(release))
        });
        releases.sort_by(|a, b| a.version.cmp(&b.version));
        if self.strategy == Strategy::Newest {
            releases.reverse();
        }
        releases.sort_by_key(|release| !is_locked(release));
        releases
    }

    /// Completes `state` by the search that [`solve`](Solver::solve) describes, or
    /// returns the first dead end.
    fn search(&self, state: State) -> Result<State, Conflict> {
        if let Some(name) = state.violated() {
            return Err(state.conflict(name));
        }
        let Some(name) = state.undecided() else {
            return Ok(state);
        };
        let mut first_conflict = None;
        for release in self.candidates(&state, name) {
            let mut next = state.clone();
            next.add_demands(
                Some((name.clone(), release.version.clone())),
                &release.dependencies,
            );
            next.chosen.insert(name.clone(), release);
            match self.search(next) {
                Ok(solved) => return Ok(solved),
                Err(conflict) => first_conflict = first_conflict.or(Some(conflict)),
            }
        }
        Err(first_conflict.unwrap_or_else(|| state.conflict(name)))
    }

    /// Chooses versions for `root` and for all that the chosen releases need.
    ///
    /// The search is depth-first. It takes the alphabetically first package that is
    /// demanded but undecided, and tries each candidate in turn, adding its demands.
    /// A dead end is a chosen version that fails a new demand, or else a package with
    /// no candidate. The first solution is returned or, if there is none, the first
    /// dead end that was met. Packages may depend on each other in a cycle.
    pub fn solve(&self, root: &[Dependency]) -> Result<Lockfile, Conflict> {
        let mut state = State::default();
        state.add_demands(None, root);
        self.search(state).map(|solved| solved.lockfile())
    }
}
