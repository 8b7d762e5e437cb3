//! # A linked stack
//! Implement a stack as a singly linked list. `reverse` turns it round in place, and `prune` removes every
//! multiple of {DIVISOR}, keeping the order of the rest.
//@ hard train
//@ broken: let next = self.head.take(); ~> let next = self.head;
//@ wrong: node.value % DIVISOR == 0 ~> node.value % DIVISOR <= 0
//@ requires links: the stack must be a singly linked list, with each value in a node that links to the next, also after `reverse`
//@ requires in_place: `reverse` must work in place, without a second copy of the values
//@ requires any_order: `push`, `pop`, `reverse` and `prune` must work when called in any order

const DIVISOR: i64 = 2; // or 3 or 4 or 5

struct Node {
    value: i64,
    next: Option<Box<Node>>,
}

#[derive(Default)]
pub struct Stack {
    head: Option<Box<Node>>,
}

impl Stack {
    pub fn push(&mut self, value: i64) {
        let next = self.head.take();
        self.head = Some(Box::new(Node { value, next }));
    }

    pub fn pop(&mut self) -> Option<i64> {
        let node = self.head.take()?;
        self.head = node.next;
        Some(node.value)
    }

    pub fn reverse(&mut self) {
        let mut rest = self.head.take();
        while let Some(mut node) = rest {
            rest = std::mem::replace(&mut node.next, self.head.take());
            self.head = Some(node);
        }
    }

    pub fn prune(&mut self) {
        let mut link = &mut self.head;
        while let Some(node) = link.take() {
            if node.value % DIVISOR == 0 {
                *link = node.next;
            } else {
                link = &mut link.insert(node).next;
            }
        }
    }
}

fn check(below: &[i64], above: &[i64]) -> Vec<i64> {
    let mut stack = Stack::default();
    below.iter().for_each(|&value| stack.push(value));
    stack.reverse();
    stack.prune();
    above.iter().for_each(|&value| stack.push(value));
    std::iter::from_fn(|| stack.pop()).take(99).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(1..8, -9..20), g.ints(0..3, 0..20))
}

fn probe_links() -> bool {
    let pushed: [i64; 12] = std::array::from_fn(|index| 7_000_001 + 60 * index as i64);
    let mut popped = pushed;
    popped.reverse();
    let (heap, mut stack) = (Heap::watch(), Stack::default());
    for value in pushed {
        stack.push(value);
    }
    let before = heap.snapshot(&stack);
    stack.reverse();
    let after = heap.snapshot(&stack);
    let is_turned = |first: &[i64], then: &[i64]| before.is_chain(first) && after.is_chain(then);
    // In a doubly linked list, both hold.
    is_turned(&popped, &pushed) != is_turned(&pushed, &popped) || before.is_relinked(&after, &pushed)
}

fn probe_in_place() -> bool {
    let (heap, mut stack) = (Heap::watch(), Stack::default());
    for value in 0..200 {
        stack.push(value);
    }
    heap.measure_extra(&mut || drop(stack.reverse())) < 400
}

fn probe_any_order() -> bool {
    let mut stack = Stack::default();
    for value in [1, 60, 7, 11] {
        stack.push(value);
    }
    stack.prune();
    let top = stack.pop();
    stack.reverse();
    stack.push(13);
    stack.reverse();
    [top, stack.pop(), stack.pop(), stack.pop(), stack.pop()] == [Some(11), Some(7), Some(1), Some(13), None]
}
