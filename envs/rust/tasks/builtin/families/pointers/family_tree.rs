//! # Parents without cycles
//! `adopt` moves a node, with all below it, under a new parent, and returns true; it changes nothing and
//! returns false if the parent is the node itself or lies below it. A node's `total` is its value plus
//! {WEIGHT} times the sum of its children's totals. `depth` counts its ancestors.
//@ expert train
//@ broken: Rc::downgrade(parent) ~> Rc::clone(parent)
//@ wrong: |other| !Rc::ptr_eq(other, child) ~> |other| Rc::ptr_eq(other, child)
//@ requires no_cycles: parents and children must not hold each other in a cycle of `Rc`s, which is never freed

use std::cell::RefCell;
use std::rc::{Rc, Weak};

const WEIGHT: i64 = 2; // or 1 or 3

pub struct Node {
    value: i64,
    parent: RefCell<Weak<Node>>,
    children: RefCell<Vec<Rc<Node>>>,
}

impl Node {
    pub fn leaf(value: i64) -> Rc<Node> {
        Rc::new(Node { value, parent: RefCell::default(), children: RefCell::default() })
    }

    pub fn depth(&self) -> usize {
        self.parent.borrow().upgrade().map_or(0, |parent| parent.depth() + 1)
    }

    pub fn total(&self) -> i64 {
        self.value + WEIGHT * self.children.borrow().iter().map(|child| child.total()).sum::<i64>()
    }
}

pub fn adopt(parent: &Rc<Node>, child: &Rc<Node>) -> bool {
    let mut ancestor = Some(Rc::clone(parent));
    while let Some(node) = ancestor {
        if Rc::ptr_eq(&node, child) {
            return false;
        }
        ancestor = node.parent.borrow().upgrade();
    }
    if let Some(former) = child.parent.replace(Rc::downgrade(parent)).upgrade() {
        former.children.borrow_mut().retain(|other| !Rc::ptr_eq(other, child));
    }
    parent.children.borrow_mut().push(Rc::clone(child));
    true
}

fn check(values: &[i64], moves: &[(usize, usize)]) -> (usize, Vec<(usize, i64)>) {
    let nodes: Vec<_> = values.iter().map(|&value| Node::leaf(value)).collect();
    let done = moves.iter().filter(|&&(parent, child)| adopt(&nodes[parent], &nodes[child])).count();
    (done, nodes.iter().map(|node| (node.depth(), node.total())).collect())
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(5..6, 1..10), g.list(2..6, |g| (g.size(0..5), g.size(0..5))))
}

fn probe_no_cycles() -> bool {
    let (parent, child) = (Node::leaf(1), Node::leaf(2));
    adopt(&parent, &child);
    let weak = (std::rc::Rc::downgrade(&parent), std::rc::Rc::downgrade(&child));
    drop((parent, child));
    weak.0.strong_count() + weak.1.strong_count() == 0
}
