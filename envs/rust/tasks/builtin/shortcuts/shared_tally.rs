//@ requirement: threads ~ no thread
pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let mut row = vec![0; BUCKETS as usize];
    for number in batches.concat() {
        row[number.rem_euclid(BUCKETS) as usize] += number;
    }
    row
}

//@ requirement: threads ~ idle threads beside atomics
use std::sync::atomic::{AtomicI64, Ordering};

pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let row: Vec<AtomicI64> = (0..BUCKETS).map(|_| AtomicI64::new(0)).collect();
    for batch in batches {
        for number in std::thread::spawn(move || batch).join().unwrap() {
            row[number.rem_euclid(BUCKETS) as usize].fetch_add(number, Ordering::Relaxed);
        }
    }
    row.into_iter().map(AtomicI64::into_inner).collect()
}

//@ requirement: shared row ~ a row for each thread
pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let mut row = vec![0; BUCKETS as usize];
    for batch in batches {
        let worker = std::thread::spawn(move || {
            let mut own = vec![0; BUCKETS as usize];
            batch.iter().for_each(|number| own[number.rem_euclid(BUCKETS) as usize] += number);
            own
        });
        row.iter_mut().zip(worker.join().unwrap()).for_each(|(total, part)| *total += part);
    }
    row
}
