//! Directed graphs of what depends on what.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A graph in which an edge leads from a dependent to its dependency.
#[derive(Debug, Clone, Default)]
pub struct Graph<N> {
    /// Every node, with the nodes that it depends on directly.
    edges: BTreeMap<N, BTreeSet<N>>,
}

impl<N: Ord + Clone> Graph<N> {
    /// Adds a node, unless it is there already.
    pub fn add_node(&mut self, node: N) {
        self.edges.entry(node).or_default();
    }

    /// Records that `from` depends on `to`, adding either node if it is new.
    pub fn add_edge(&mut self, from: N, to: N) {
        self.add_node(to.clone());
        self.edges.entry(from).or_default().insert(to);
    }

    /// Returns the nodes that depend directly on `node`, in ascending order.
    pub fn dependents(&self, node: &N) -> Vec<N> {
        self.edges
            .iter()
            .filter(|(_, needs)| needs.contains(node))
            .map(|(from, _)| from.clone())
            .collect()
    }

    /// Orders the nodes so that each comes after its dependencies, always taking next
    /// the least node that is ready. If a cycle prevents this, the error has all nodes
    /// that could not be placed, in ascending order.
    pub fn install_order(&self) -> Result<Vec<N>, Vec<N>> {
        let mut waiting: BTreeSet<&N> = self.edges.keys().collect();
        let mut order = Vec::new();
        while !waiting.is_empty() {
            let ready = waiting
                .iter()
                .copied()
                .find(|&node| self.edges[node].iter().all(|need| !waiting.contains(need)));
            let Some(node) = ready else {
                return Err(waiting.into_iter().cloned().collect());
            };
            waiting.remove(node);
            order.push(node.clone());
        }
        Ok(order)
    }

    /// Returns a shortest chain of dependencies from `from` to `to`, with both ends;
    /// of several, the least when compared node by node. A node's path to itself is
    /// just that node. Returns `None` if there is no chain or a node is unknown.
    pub fn path(&self, from: &N, to: &N) -> Option<Vec<N>> {
        let mut seen = BTreeSet::from([from]);
        let mut queue = VecDeque::from([(from, Vec::new())]);
        while let Some((node, mut path)) = queue.pop_front() {
            let needs = self.edges.get(node)?;
            path.push(node.clone());
            if node == to {
                return Some(path);
            }
            for next in needs {
                if seen.insert(next) {
                    queue.push_back((next, path.clone()));
                }
            }
        }
        None
    }
}
