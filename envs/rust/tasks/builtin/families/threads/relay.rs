//! # A relay of channels
//! Start a thread for each offset, chained by channels. Each thread adds its offset to every number that
//! reaches it, and passes the sum on unless it is a multiple of {DROPPED}. Send the numbers in at the
//! start, and return what comes out at the end, in order.
//@ hard test
//@ broken: let incoming = std::mem::replace(&mut last, receiver); ~> let incoming = &last; last = receiver;
//@ wrong: sum % DROPPED != 0 ~> number % DROPPED != 0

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
