//! # A shared tally
//! Give each batch a thread of its own. Each adds its numbers into one shared row of {BUCKETS} totals: a
//! number goes to the bucket of its remainder, taken so that it isn't negative. Return the row.
//@ hard train
//@ broken: let totals = Arc::clone(&totals); ~>
//@ wrong: number.rem_euclid(BUCKETS) ~> (number % BUCKETS).unsigned_abs()
//@ requires threads: each batch must be added up on a thread of its own
//@ requires shared_row: the threads themselves must add into the one shared row, without losing an update, and not hand their totals back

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

fn probe_threads() -> bool {
    fn overflow_in(batch: usize) {
        let mut batches = vec![vec![0]; 3];
        batches[batch] = vec![i64::MAX; 2];
        tally(batches);
    }
    let watch = |batches: usize, length: usize| {
        let threads = Threads::watch();
        tally(vec![vec![1; length]; batches]);
        threads
    };
    watch(2, 1).count_started() >= 2
        && watch(12, 3).count_started() >= 12
        && overflows_apart(3, overflow_in).unwrap_or_else(|| watch(2, 150_000).were_busy(2, 400))
}

fn probe_shared_row() -> bool {
    !find_overflows(1, |_| drop(tally(vec![vec![i64::MAX]; 2])), 0).contains(&0)
        && tally(vec![vec![1; 50_000]; 4])[1] == 200_000
}
