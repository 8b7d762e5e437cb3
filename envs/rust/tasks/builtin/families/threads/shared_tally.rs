//! # A shared tally
//! Give each batch a thread of its own. Each adds its numbers into one shared row of {BUCKETS} totals: a
//! number goes to the bucket of its remainder, taken so that it isn't negative. Return the row.
//@ hard train
//@ broken: let totals = Arc::clone(&totals); ~>
//@ wrong: number.rem_euclid(BUCKETS) ~> (number % BUCKETS).unsigned_abs()

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

const BUCKETS: i64 = 3; // or 4 or 5

pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let totals = Arc::new(Mutex::new(vec![0; BUCKETS as usize]));
    let mut workers = Vec::new();
    for batch in batches {
        let totals = Arc::clone(&totals);
        workers.push(thread::spawn(move || {
            for number in batch {
                let mut row = totals.lock().unwrap_or_else(PoisonError::into_inner);
                row[number.rem_euclid(BUCKETS) as usize] += number;
            }
        }));
    }
    for worker in workers {
        worker.join().expect("no worker panics");
    }
    let row = totals.lock().unwrap_or_else(PoisonError::into_inner);
    row.clone()
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(0..4, |g| g.ints(1..5, -9..20))
}
