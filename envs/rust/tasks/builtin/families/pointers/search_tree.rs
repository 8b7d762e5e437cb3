//! # A search tree
//! `insert` puts a value into an unbalanced binary search tree, ordered by the remainder modulo {MODULUS};
//! a value whose remainder is already there is dropped. `levels` lists the values level by level, from left
//! to right. No value is negative.
//@ hard validation
//@ broken: match &mut self.0 ~> match self.0
//@ wrong: Ordering::Equal => {} ~> Ordering::Equal => node.value = value,
//@ requires links: the values must be kept in a binary search tree, in nodes that link to their children

use std::cmp::Ordering;

const MODULUS: i64 = 7; // or 10 or 13

struct Node {
    value: i64,
    left: Tree,
    right: Tree,
}

#[derive(Default)]
pub struct Tree(Option<Box<Node>>);

impl Tree {
    pub fn insert(&mut self, value: i64) {
        match &mut self.0 {
            None => self.0 = Some(Box::new(Node { value, left: Tree(None), right: Tree(None) })),
            Some(node) => match (value % MODULUS).cmp(&(node.value % MODULUS)) {
                Ordering::Less => node.left.insert(value),
                Ordering::Greater => node.right.insert(value),
                Ordering::Equal => {}
            },
        }
    }

    pub fn levels(&self) -> Vec<Vec<i64>> {
        let mut levels = Vec::new();
        let mut row: Vec<&Node> = self.0.as_deref().into_iter().collect();
        while !row.is_empty() {
            levels.push(row.iter().map(|node| node.value).collect());
            row = row
                .iter()
                .flat_map(|node| [node.left.0.as_deref(), node.right.0.as_deref()])
                .flatten()
                .collect();
        }
        levels
    }
}

fn check(values: &[i64]) -> Vec<Vec<i64>> {
    let mut tree = Tree::default();
    values.iter().for_each(|&value| tree.insert(value));
    tree.levels()
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(0..10, 0..60)
}

fn probe_links() -> bool {
    // Each value is the right child of the one before, and then `least` is the left child of the first.
    let least = 7_000_001 * MODULUS;
    let values: [i64; 6] = std::array::from_fn(|index| least + 1 + index as i64);
    let (heap, mut tree) = (Heap::watch(), Tree::default());
    for value in values {
        tree.insert(value);
    }
    let before = heap.snapshot(&tree);
    tree.insert(least);
    let after = heap.snapshot(&tree);
    (after.is_chain(&values) && after.links(values[0], least)) || before.is_relinked(&after, &values)
}
