//! # A bounded stack
//! A stack of any type that holds at most {CAPACITY} items. Pushing onto a full one removes the oldest item
//! and returns it. `pop` takes the newest.
//@ normal train
//@ broken: impl<T> Stack<T> ~> impl Stack<T>
//@ wrong: > CAPACITY ~> >= CAPACITY
//@ requires any_type: the stack must hold items of any type, even one that borrows and implements no trait

use std::collections::VecDeque;

const CAPACITY: usize = 2; // or 3 or 4

pub struct Stack<T> {
    items: VecDeque<T>,
}

impl<T> Stack<T> {
    pub fn empty() -> Self {
        Stack { items: VecDeque::new() }
    }

    pub fn push(&mut self, item: T) -> Option<T> {
        self.items.push_back(item);
        if self.items.len() > CAPACITY {
            self.items.pop_front()
        } else {
            None
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop_back()
    }
}

fn check(steps: &[i64]) -> Vec<Option<i64>> {
    let mut stack = Stack::empty();
    steps.iter().map(|&step| if step == 0 { stack.pop() } else { stack.push(step) }).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(5..11, |g| if g.one_in(4) { 0 } else { g.int(1..30) })
}

fn probe_any_type() -> bool {
    struct Bare<'a>(&'a mut i64);
    let mut number = 1;
    let mut stack = Stack::empty();
    stack.push(Bare(&mut number));
    let _: Option<Bare> = stack.pop();
    true
}
