//! Giving every node of a tree its place.

use crate::grid::arrange_grid;
use crate::stack::{arrange_column, arrange_row};
use crate::{box_height, box_width, Align, Content, Node, Rect};

/// Where the children of one node go.
#[derive(Debug, Clone, Default)]
pub struct Arrangement {
    /// A slot for each child of the flow, counted from the content's top left corner.
    pub slots: Vec<Rect>,
    /// The height that the content needs, if it was arranged with none given.
    pub height: usize,
}

/// Arranges what is in `node`, in content that is `width` wide. `height` is `None`
/// while the node is being measured. Text has no slots, and needs a row for each line
/// that it is typeset in. Rows, columns and grids each have a function of their own.
pub fn arrange(node: &Node, width: usize, height: Option<usize>) -> Arrangement {
    match &node.content {
        Content::Text(text) => Arrangement {
            slots: Vec::new(),
            height: node.style.text.typeset(text, width).len(),
        },
        Content::Row(_) => arrange_row(node, width, height),
        Content::Column(_) => arrange_column(node, width, height),
        Content::Grid(_) => arrange_grid(node, width, height),
    }
}

/// A node with its place. All rectangles are counted from the corner of the screen.
#[derive(Debug, Clone)]
pub struct Layout<'a> {
    pub node: &'a Node,
    /// The node's box.
    pub rect: Rect,
    /// The box, inset by the style's frame.
    pub content: Rect,
    /// One for each child of the node's flow, in that order.
    pub children: Vec<Layout<'a>>,
}

impl<'a> Layout<'a> {
    /// Lays out a tree on a screen of this size, which is the basis of the root's
    /// percentages. The root's slot is at the corner. It is stretched to the width,
    /// and to the height if there is one. It is laid out even if it is hidden.
    pub fn new(root: &'a Node, width: usize, height: Option<usize>) -> Layout<'a> {
        let width = box_width(root, width, Align::Stretch);
        let height = box_height(root, width, height, height);
        let margin = root.style.margin;
        Layout::in_box(root, Rect::new(margin.left, margin.top, width, height))
    }

    /// Lays out `node` with `rect` as its box. Its content is arranged with both the
    /// width and the height known, even if that height came from measuring it. Each
    /// child's box is its slot, inset by its margin.
    fn in_box(node: &'a Node, rect: Rect) -> Layout<'a> {
        let content = rect.inset(node.style.frame());
        let slots = arrange(node, content.width, Some(content.height)).slots;
        let place = |(child, slot): (&'a Node, Rect)| {
            Layout::in_box(
                child,
                slot.shifted(content.x, content.y).inset(child.style.margin),
            )
        };
        Layout {
            node,
            rect,
            content,
            children: node.flow().into_iter().zip(slots).map(place).collect(),
        }
    }

    /// Follows a path down the tree. Each step is an index into a node's children as
    /// they were given, not into its flow. Returns `None` if a step names a child that
    /// is missing or hidden. An empty path leads to this layout.
    pub fn descend(&self, path: &[usize]) -> Option<&Layout<'a>> {
        let Some((step, rest)) = path.split_first() else {
            return Some(self);
        };
        let position = self
            .node
            .flow_indices()
            .iter()
            .position(|index| index == step)?;
        self.children[position].descend(rest)
    }

    /// Returns the path, as [`descend`](Layout::descend) takes it, to the deepest box
    /// at a cell, or `None` if the cell is outside this box. A child counts only where
    /// it is inside its parent's content. Where children overlap, the later one in the
    /// flow wins.
    pub fn hit(&self, x: usize, y: usize) -> Option<Vec<usize>> {
        if !self.content.contains(x, y) {
            return self.rect.contains(x, y).then(Vec::new);
        }
        let path = self
            .children
            .iter()
            .zip(self.node.flow_indices())
            .rev()
            .find_map(|(child, index)| Some([vec![index], child.hit(x, y)?].concat()));
        Some(path.unwrap_or_default())
    }
}
