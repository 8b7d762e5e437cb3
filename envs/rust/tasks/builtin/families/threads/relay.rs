//! # A relay of channels
//! Start a thread for each offset, chained by channels. Each thread adds its offset to every number that
//! reaches it, and passes the sum on unless it is a multiple of {DROPPED}. Send the numbers in at the
//! start, and return what comes out at the end, in order.
//@ hard test
//@ broken: let incoming = std::mem::replace(&mut last, receiver); ~> let incoming = &last; last = receiver;
//@ wrong: sum % DROPPED != 0 ~> number % DROPPED != 0
//@ requires threads: each offset must be added on a thread of its own
//@ requires channels: each thread must pass a sum on through a channel before it takes the next number

use std::sync::mpsc;
use std::thread;

const DROPPED: i64 = 3; // or 4 or 5 or 7

pub fn relay(numbers: &[i64], offsets: &[i64]) -> Vec<i64> {
    let (first, mut last) = mpsc::channel::<i64>();
    for &offset in offsets {
        let (outgoing, receiver) = mpsc::channel();
        let incoming = std::mem::replace(&mut last, receiver);
        thread::spawn(move || {
            for number in incoming.iter() {
                let sum = number + offset;
                if sum % DROPPED != 0 && outgoing.send(sum).is_err() {
                    break;
                }
            }
        });
    }
    for &number in numbers {
        first.send(number).expect("the first stage is listening");
    }
    drop(first);
    last.iter().collect()
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(3..9, 0..40), g.ints(0..4, 1..9))
}

fn probe_threads() -> bool {
    // No sum is dropped: each is 1 more than a multiple of 420.
    fn overflow_in(stage: usize) {
        relay(&[i64::MAX - 6 - 420 * stage as i64], &[420; 3]);
    }
    let watch = |stages: usize, length: usize| {
        let threads = Threads::watch();
        relay(&vec![1; length], &vec![420; stages]);
        threads
    };
    watch(2, 1).count_started() >= 2
        && watch(12, 3).count_started() >= 12
        && overflows_apart(3, overflow_in).unwrap_or_else(|| watch(2, 5000).were_busy(2, 100))
}

fn probe_channels() -> bool {
    // The last number overflows in the first stage. The others overflow later, if they were passed on by then.
    fn overflow_in_each(_: usize) {
        relay(&[i64::MAX - 846, i64::MAX - 426, i64::MAX - 6], &[420; 3]);
    }
    matches!(find_overflows(3, overflow_in_each, 0).len(), 0 | 3)
}
