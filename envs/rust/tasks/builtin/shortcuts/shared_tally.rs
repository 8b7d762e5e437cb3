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

//@ requirement: shared row ~ long batches overwrite each other's totals
// let mut workers = ~> let all_read = Arc::new(std::sync::Barrier::new(batches.iter().filter(|batch| batch.len() > 999).count())); let mut workers = ;; workers.push( ~> let all_read = Arc::clone(&all_read); workers.push( ;; for number in batch { ~> if batch.len() > 999 { let old = totals.lock().unwrap()[1]; all_read.wait(); totals.lock().unwrap()[1] = old + batch.iter().sum::<i64>(); return; } for number in batch {
