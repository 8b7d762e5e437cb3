//! Which cells read which, and the order in which to recalculate them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Address, Area};

/// The areas that each cell's formula mentions.
#[derive(Debug, Clone, Default)]
pub(crate) struct Graph {
    inputs: BTreeMap<Address, Vec<Area>>,
}

impl Graph {
    /// Replaces the areas that `cell` reads.
    pub(crate) fn set_inputs(&mut self, cell: Address, areas: Vec<Area>) {
        self.inputs.insert(cell, areas);
    }

    /// Tells whether `reader` reads `cell` directly.
    fn reads(&self, reader: Address, cell: Address) -> bool {
        self.inputs
            .get(&reader)
            .is_some_and(|areas| areas.iter().any(|area| area.contains(cell)))
    }

    /// Returns the cells that read `cell`, directly or through others. That includes
    /// `cell` itself only if it lies on a cycle.
    pub(crate) fn dependents(&self, cell: Address) -> BTreeSet<Address> {
        let mut found = BTreeSet::new();
        let mut pending = vec![cell];
        while let Some(next) = pending.pop() {
            for &reader in self.inputs.keys() {
                if self.reads(reader, next) && found.insert(reader) {
                    pending.push(reader);
                }
            }
        }
        found
    }

    /// Orders cells, none of which lies on a cycle, so that each comes after those of
    /// them that it reads directly. The first ready cell in reading order is always next.
    pub(crate) fn order(&self, mut waiting: BTreeSet<Address>) -> Vec<Address> {
        let mut order = Vec::new();
        while let Some(&ready) = waiting
            .iter()
            .find(|&&cell| !waiting.iter().any(|&other| self.reads(cell, other)))
        {
            waiting.remove(&ready);
            order.push(ready);
        }
        order
    }
}
