//! # A pool of workers
//! `map_in_pool` applies a function to every item on at most {WORKERS} threads, which take the items from a
//! shared queue. It returns the results in the order of the items, in groups of {WORKERS} (the last may be
//! shorter). The items, the results and the function may all borrow.
//@ expert train
//@ broken: R + Sync) ~> R)
//@ wrong: for (index, result) in receiver { ~> for (index, result) in receiver.into_iter().filter(|pair| pair.0 != WORKERS) {
//@ requires pool: the work must run on a pool of several threads that take the items from one shared queue
//@ requires pool_size: at most {WORKERS} threads may work on the items
//@ requires borrowing: the items, the results and the function may all borrow
//@ requires order: the results must be in the order of the items, even if an earlier item takes longer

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

fn probe_pool() -> bool {
    const ITEMS: usize = 120;
    let threads = Threads::watch();
    // A bit for each thread that has worked, the number of items left, and whether all is well so far.
    let state = std::sync::Mutex::new((0u128, ITEMS, true));
    let read = || *state.lock().unwrap();
    // While the queue has items, no worker has a reason to end. Each may hold a whole group.
    let has_one_left = || read().0 & threads.find_ended() != 0 && read().1 > WORKERS * WORKERS;
    let mut idle = std::sync::OnceLock::new();
    map_in_pool(vec![0; ITEMS], |_: i64| {
        let left = {
            let mut state = state.lock().unwrap();
            *state = (state.0 | 1 << Threads::current(), state.1 - 1, state.2);
            state.1
        };
        // The first item is slow. Other workers take the rest, unless this one holds the queue's lock.
        if left == ITEMS - 1 && threads.count_started() > 0 {
            Threads::stall(300, &|| read().1 == 0 || has_one_left());
            idle.get_or_init(|| threads.find_ended().count_ones() as usize);
        }
        if has_one_left() {
            state.lock().unwrap().2 = false;
        }
        0
    });
    let (workers, _, is_well) = read();
    let were_others_waiting = workers != 1 && threads.count_started() >= idle.take().unwrap_or(0) + 2;
    is_well && (workers.count_ones() > 1 || were_others_waiting)
}

fn probe_pool_size() -> bool {
    let threads = Threads::watch();
    let workers = std::sync::Mutex::new(0u128);
    let is_too_many = || workers.lock().unwrap().count_ones() as usize > WORKERS;
    map_in_pool(vec![0; 2 * WORKERS * WORKERS], |_: i64| {
        *workers.lock().unwrap() |= 1 << Threads::current();
        // Slow items give every worker a turn. A spare thread may only feed the queue, so it gets longer.
        Threads::stall(10, &is_too_many);
        Threads::stall(40, &|| is_too_many() || threads.count_started() <= WORKERS);
        0
    });
    !is_too_many()
}

fn probe_borrowing() -> bool {
    let (text, skipped) = (String::from("borrowed"), 1);
    map_in_pool(vec![text.as_str()], |word| &word[skipped..]);
    true
}

fn probe_order() -> bool {
    let groups = map_in_pool(Vec::from_iter(0..12), |item: i64| {
        Threads::stall(30, &|| item > 0);
        item
    });
    groups.concat() == Vec::from_iter(0..12)
}
