//! # Serve a queue
//! People stand in a queue. In each of `rounds` rounds the first one pays {PRICE}, and goes to the back if
//! that leaves them more than 0; otherwise they leave. Return the money of those still queueing, front
//! first.
//@ easy train
//@ broken: let mut queue ~> let queue
//@ wrong: push_back ~> push_front

use std::collections::VecDeque;

const PRICE: i64 = 2; // or 3 or 4 or 5

pub fn serve(money: Vec<i64>, rounds: usize) -> Vec<i64> {
    let mut queue = VecDeque::from(money);
    for _ in 0..rounds {
        match queue.pop_front() {
            Some(first) if first > PRICE => queue.push_back(first - PRICE),
            _ => {}
        }
    }
    queue.into()
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(0..7, 1..15), g.size(1..7))
}
