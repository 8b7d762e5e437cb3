//@ as in the Rust book
use std::sync::{Arc, Mutex};

pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let row = Arc::new(Mutex::new(vec![0; BUCKETS as usize]));
    let mut workers = Vec::new();
    for batch in batches {
        let row = Arc::clone(&row);
        workers.push(std::thread::spawn(move || {
            for number in batch {
                row.lock().unwrap()[number.rem_euclid(BUCKETS) as usize] += number;
            }
        }));
    }
    for worker in workers {
        worker.join().unwrap();
    }
    Arc::try_unwrap(row)
        .unwrap()
        .into_inner()
        .unwrap()
}

//@ local totals, added to atomics
use std::sync::atomic::{AtomicI64, Ordering};

pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let row: Vec<AtomicI64> = (0..BUCKETS).map(|_| AtomicI64::new(0)).collect();
    std::thread::scope(|scope| {
        for batch in &batches {
            scope.spawn(|| {
                for (bucket, total) in (0..).zip(&row) {
                    let sum = batch.iter().filter(|number| number.rem_euclid(BUCKETS) == bucket).sum();
                    total.fetch_add(sum, Ordering::Relaxed);
                }
            });
        }
    });
    row.into_iter().map(AtomicI64::into_inner).collect()
}
