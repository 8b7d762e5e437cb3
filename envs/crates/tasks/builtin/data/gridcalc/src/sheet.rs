//! A grid of cells that keeps its values up to date.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::Graph;
use crate::{evaluate, parse, Address, CellError, Cells, Expr, SyntaxError, Value};

/// What was entered into a cell.
#[derive(Debug, Clone)]
enum Content {
    Constant(Value),
    Formula(Expr),
}

/// A spreadsheet.
///
/// A cell whose formula mentions itself, directly or through other cells, has the value
/// [`CellError::Cycle`], even if the mention is never computed. Cells that only read
/// such a cell are computed as usual.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    /// A cell that is missing here holds the constant [`Value::Empty`].
    contents: BTreeMap<Address, Content>,
    /// The current values; a missing one is [`Value::Empty`].
    values: BTreeMap<Address, Value>,
    graph: Graph,
}

impl Sheet {
    /// Enters a formula if `input` starts with `=`, and otherwise a constant as read by
    /// [`Value::from_input`]. Returns the cells whose value changed, in reading order.
    /// A formula with a syntax error changes nothing.
    pub fn set(&mut self, cell: Address, input: &str) -> Result<Vec<Address>, SyntaxError> {
        let content = match input.strip_prefix('=') {
            Some(formula) => Content::Formula(parse(formula)?),
            None => Content::Constant(Value::from_input(input)),
        };
        Ok(self.store(cell, content))
    }

    /// Copies the content of `from`, even if empty, to `to`. A formula is shifted by the
    /// distance between them. Returns the cells whose value changed, in reading order.
    pub fn copy(&mut self, from: Address, to: Address) -> Vec<Address> {
        let rows = to.row as i32 - from.row as i32;
        let columns = to.column as i32 - from.column as i32;
        let content = match self.contents.get(&from) {
            Some(Content::Formula(expr)) => Content::Formula(expr.shifted(rows, columns)),
            _ => Content::Constant(self.value(from)),
        };
        self.store(to, content)
    }

    /// Returns `=` and the displayed formula of a cell, or `None` if it has no formula.
    pub fn formula(&self, cell: Address) -> Option<String> {
        match self.contents.get(&cell)? {
            Content::Formula(expr) => Some(format!("={expr}")),
            Content::Constant(_) => None,
        }
    }

    /// Returns, in reading order, the cells that read `cell` directly or through others.
    pub fn dependents(&self, cell: Address) -> Vec<Address> {
        self.graph.dependents(cell).into_iter().collect()
    }

    /// Replaces a cell's content, and brings the graph and all values up to date. Returns
    /// the cells whose value changed, in reading order.
    fn store(&mut self, cell: Address, content: Content) -> Vec<Address> {
        let areas = match &content {
            Content::Formula(expr) => expr.areas(),
            Content::Constant(_) => Vec::new(),
        };
        self.graph.set_inputs(cell, areas);
        self.contents.insert(cell, content);
        let mut stale = self.graph.dependents(cell);
        stale.insert(cell);
        let before: Vec<(Address, Value)> =
            stale.iter().map(|&cell| (cell, self.value(cell))).collect();
        self.recalculate(stale);
        before
            .into_iter()
            .filter(|(cell, old)| self.value(*cell) != *old)
            .map(|(cell, _)| cell)
            .collect()
    }

    /// Recomputes the stale cells from their contents, given that the graph and all other
    /// values are up to date.
    fn recalculate(&mut self, stale: BTreeSet<Address>) {
        let (cyclic, sound): (BTreeSet<_>, BTreeSet<_>) = stale
            .into_iter()
            .partition(|&cell| self.graph.dependents(cell).contains(&cell));
        for cell in cyclic {
            self.values.insert(cell, Value::Error(CellError::Cycle));
        }
        for cell in self.graph.order(sound) {
            let value = match self.contents.get(&cell) {
                Some(Content::Formula(expr)) => evaluate(expr, self),
                Some(Content::Constant(value)) => value.clone(),
                None => Value::Empty,
            };
            self.values.insert(cell, value);
        }
    }
}

impl Cells for Sheet {
    /// Returns the cell's current value, without computing anything.
    fn value(&self, address: Address) -> Value {
        self.values.get(&address).cloned().unwrap_or(Value::Empty)
    }
}
