//@ shared nodes, reversed by popping and pushing
use std::rc::Rc;

struct Node(i64, Option<Rc<Node>>);

#[derive(Default)]
pub struct Stack(Option<Rc<Node>>);

impl Stack {
    pub fn push(&mut self, value: i64) {
        self.0 = Some(Rc::new(Node(value, self.0.take())));
    }

    pub fn pop(&mut self) -> Option<i64> {
        let node = self.0.take()?;
        self.0 = node.1.clone();
        Some(node.0)
    }

    fn turn(&mut self, keep: fn(&i64) -> bool) {
        let mut old = std::mem::take(self);
        std::iter::from_fn(|| old.pop()).filter(keep).for_each(|value| self.push(value));
    }

    pub fn reverse(&mut self) {
        self.turn(|_| true);
    }

    pub fn prune(&mut self) {
        self.turn(|value| value % DIVISOR != 0);
        self.reverse();
    }
}

//@ nodes in an arena, linked by index
#[derive(Default)]
pub struct Stack {
    nodes: Vec<(i64, Option<usize>)>,
    head: Option<usize>,
}

impl Stack {
    pub fn push(&mut self, value: i64) {
        self.nodes.push((value, self.head.replace(self.nodes.len())));
    }

    pub fn pop(&mut self) -> Option<i64> {
        let (value, next) = self.nodes[self.head?];
        self.head = next;
        Some(value)
    }

    fn turn(&mut self, keep: fn(i64) -> bool) {
        let mut rest = self.head.take();
        while let Some(at) = rest {
            rest = self.nodes[at].1;
            if keep(self.nodes[at].0) {
                self.nodes[at].1 = self.head.replace(at);
            }
        }
    }

    pub fn reverse(&mut self) {
        self.turn(|_| true);
    }

    pub fn prune(&mut self) {
        self.turn(|value| value % DIVISOR != 0);
        self.reverse();
    }
}
