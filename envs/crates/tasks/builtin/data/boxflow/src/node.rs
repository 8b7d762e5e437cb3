//! The tree that is laid out.

use crate::Style;

/// What is inside a node's padding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// Paragraphs, separated by `\n`.
    Text(String),
    /// Children beside each other.
    Row(Vec<Node>),
    /// Children above each other.
    Column(Vec<Node>),
    /// Children in the cells of a table.
    Grid(Vec<Node>),
}

/// A box and all that is in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    pub style: Style,
    pub content: Content,
}

impl Node {
    /// Returns all its children as they were given, hidden or not. Text has none.
    pub fn children(&self) -> &[Node] {
        match &self.content {
            Content::Text(_) => &[],
            Content::Row(children) | Content::Column(children) | Content::Grid(children) => {
                children
            }
        }
    }

    /// Returns the indices of the children that are not hidden, from the lowest
    /// `order` up. Those with the same order stay as they were given.
    pub fn flow_indices(&self) -> Vec<usize> {
        let children = self.children();
        let mut indices: Vec<usize> = (0..children.len())
            .filter(|&index| !children[index].style.hidden)
            .collect();
        indices.sort_by_key(|&index| children[index].style.order);
        indices
    }

    /// Returns its *flow*: the children that [`flow_indices`](Node::flow_indices)
    /// lists, in that order. Only these are measured and laid out.
    pub fn flow(&self) -> Vec<&Node> {
        self.flow_indices()
            .into_iter()
            .map(|index| &self.children()[index])
            .collect()
    }
}
