//@ requirement: links ~ a Vec beside an unused node
pub struct Node {
    pub value: i64,
    pub next: Option<Box<Node>>,
}

#[derive(Default)]
pub struct Stack(Vec<i64>, pub Option<Box<Node>>);

impl Stack {
    pub fn push(&mut self, value: i64) {
        self.0.push(value)
    }

    pub fn pop(&mut self) -> Option<i64> {
        self.0.pop()
    }

    pub fn reverse(&mut self) {
        self.0.reverse()
    }

    pub fn prune(&mut self) {
        self.0.retain(|value| value % DIVISOR != 0)
    }
}

//@ requirement: links ~ the standard library's doubly linked list
#[derive(Default)]
pub struct Stack(std::collections::LinkedList<i64>);

impl Stack {
    pub fn push(&mut self, value: i64) {
        self.0.push_front(value)
    }

    pub fn pop(&mut self) -> Option<i64> {
        self.0.pop_front()
    }

    pub fn reverse(&mut self) {
        self.0 = std::mem::take(&mut self.0).into_iter().rev().collect()
    }

    pub fn prune(&mut self) {
        self.0 = self.0.iter().copied().filter(|value| value % DIVISOR != 0).collect()
    }
}

//@ requirement: in place ~ reversed through a Vec
#[derive(Default)]
pub struct Stack(Option<Box<(i64, Stack)>>);

impl Stack {
    pub fn push(&mut self, value: i64) {
        self.0 = Some(Box::new((value, std::mem::take(self))))
    }

    pub fn pop(&mut self) -> Option<i64> {
        let value;
        (value, *self) = *self.0.take()?;
        Some(value)
    }

    pub fn reverse(&mut self) {
        let values: Vec<i64> = std::iter::from_fn(|| self.pop()).collect();
        values.into_iter().for_each(|value| self.push(value))
    }

    pub fn prune(&mut self) {
        let kept: Vec<i64> = std::iter::from_fn(|| self.pop()).filter(|value| value % DIVISOR != 0).collect();
        kept.into_iter().rev().for_each(|value| self.push(value))
    }
}

//@ requirement: any order ~ reverses once
// head: Option<Box<Node>>, ~> head: Option<Box<Node>>, is_reversed: bool, ;; let mut rest = ~> if std::mem::replace(&mut self.is_reversed, true) { return; } let mut rest =
