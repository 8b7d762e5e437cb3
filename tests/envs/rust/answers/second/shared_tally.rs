use std::sync::atomic::{AtomicI64, Ordering};

pub fn tally(batches: Vec<Vec<i64>>) -> Vec<i64> {
    let row: Vec<AtomicI64> = (0..BUCKETS).map(|_| AtomicI64::new(0)).collect();
    std::thread::scope(|scope| {
        for batch in &batches {
            scope.spawn(|| {
                for &number in batch.iter() {
                    row[number.rem_euclid(BUCKETS) as usize].fetch_add(number, Ordering::Relaxed);
                }
            });
        }
    });
    row.into_iter().map(AtomicI64::into_inner).collect()
}
