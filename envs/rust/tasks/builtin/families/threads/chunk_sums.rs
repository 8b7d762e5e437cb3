//! # Sums on threads
//! Cut the numbers into chunks of {CHUNK} (the last may be shorter). On a thread for each chunk, add up the
//! squares of its numbers. Return the sums in the order of the chunks.
//@ normal train
//@ broken: move || ~> ||
//@ wrong: .chunks(CHUNK) ~> .chunks_exact(CHUNK)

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
