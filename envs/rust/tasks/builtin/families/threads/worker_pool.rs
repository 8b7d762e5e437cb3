//! # A pool of workers
//! `map_in_pool` applies a function to every item on at most {WORKERS} threads, which take the items from a
//! shared queue. It returns the results in the order of the items, in groups of {WORKERS} (the last may be
//! shorter). The items, the results and the function may all borrow.
//@ expert train
//@ broken: R + Sync) ~> R)
//@ wrong: for (index, result) in receiver { ~> for (index, result) in receiver.into_iter().filter(|pair| pair.0 != WORKERS) {

use std::sync::{mpsc, Mutex, PoisonError};
use std::thread;

const WORKERS: usize = 2; // or 3 or 4

pub fn map_in_pool<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<Vec<R>> {
    let mut slots: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.into_iter().enumerate());
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| {
                while let Some((index, item)) = take() {
                    sender.send((index, work(item))).expect("the receiver outlives the workers");
                }
            });
        }
    });
    drop(sender);
    for (index, result) in receiver {
        slots[index] = Some(result);
    }
    let mut groups: Vec<Vec<R>> = Vec::new();
    for result in slots.into_iter().flatten() {
        match groups.last_mut() {
            Some(group) if group.len() < WORKERS => group.push(result),
            _ => groups.push(vec![result]),
        }
    }
    groups
}

fn check(numbers: Vec<i64>, factor: i64) -> Vec<Vec<i64>> {
    map_in_pool(numbers, |number| number * factor + 1)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(0..10, -9..20), g.int(2..6))
}
