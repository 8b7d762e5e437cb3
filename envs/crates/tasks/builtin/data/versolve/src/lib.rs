//! Semantic versions, requirements and a dependency solver.
//!
//! A [`Solver`] picks one [`Version`] of each needed package from a [`Source`],
//! so that every [`Requirement`] holds. The result is a [`Lockfile`], which can
//! be stored, compared with another, and put in order for installing.

mod error;
mod graph;
mod lockfile;
mod range;
mod registry;
mod requirement;
mod solver;
mod version;

pub use error::{Conflict, Demand, ParseError};
pub use graph::Graph;
pub use lockfile::{Change, Lockfile};
pub use range::Range;
pub use registry::{Dependency, Registry, Release, Source};
pub use requirement::Requirement;
pub use solver::{Solver, Strategy};
pub use version::{Identifier, Version};
