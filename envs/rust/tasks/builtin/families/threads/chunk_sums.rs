//! # Sums on threads
//! Cut the numbers into chunks of {CHUNK} (the last may be shorter). On a thread for each chunk, add up the
//! squares of its numbers. Return the sums in the order of the chunks.
//@ normal train
//@ broken: move || ~> ||
//@ wrong: .chunks(CHUNK) ~> .chunks_exact(CHUNK)
//@ requires threads: each chunk must be squared and added up on a thread of its own

use std::thread;

const CHUNK: usize = 3; // or 4 or 5

pub fn chunk_sums(numbers: &[i64]) -> Vec<i64> {
    let mut workers = Vec::new();
    for chunk in numbers.chunks(CHUNK) {
        let chunk = chunk.to_vec();
        workers.push(thread::spawn(move || chunk.iter().map(|n| n * n).sum::<i64>()));
    }
    workers.into_iter().filter_map(|worker| worker.join().ok()).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(0..11, -9..10)
}

fn probe_threads() -> bool {
    // Each square fits in an `i64`, and their sum doesn't.
    fn overflow_in(chunk: usize) {
        let mut numbers = [1; 3 * CHUNK];
        numbers[chunk * CHUNK..][..2].fill(3_000_000_000);
        chunk_sums(&numbers);
    }
    let starts_enough = |chunks: usize| {
        let threads = Threads::watch();
        chunk_sums(&vec![1; chunks * CHUNK - 1]);
        threads.count_started() >= chunks
    };
    starts_enough(2) && starts_enough(12) && overflows_apart(3, overflow_in) != Some(false)
}
