//@ requirement: no cycles ~ strong links both ways
use std::cell::RefCell;
use std::rc::Rc;

pub struct Node(i64, RefCell<Option<Rc<Node>>>, RefCell<Vec<Rc<Node>>>);

impl Node {
    pub fn leaf(value: i64) -> Rc<Node> {
        Rc::new(Node(value, RefCell::default(), RefCell::default()))
    }

    pub fn depth(&self) -> usize {
        self.1.borrow().as_ref().map_or(0, |parent| parent.depth() + 1)
    }

    pub fn total(&self) -> i64 {
        self.0 + WEIGHT * self.2.borrow().iter().map(|child| child.total()).sum::<i64>()
    }
}

pub fn adopt(parent: &Rc<Node>, child: &Rc<Node>) -> bool {
    let mut ancestors = std::iter::successors(Some(parent.clone()), |node| node.1.borrow().clone());
    if ancestors.any(|node| Rc::ptr_eq(&node, child)) {
        return false;
    }
    if let Some(former) = child.1.replace(Some(parent.clone())) {
        former.2.borrow_mut().retain(|other| !Rc::ptr_eq(other, child));
    }
    parent.2.borrow_mut().push(child.clone());
    true
}
