//! # The best bookings
//! Each booking is `(start, end, pay)`. Accept bookings so that each starts at least {CLEANING} after the
//! one before it ends. Return the highest total pay, and the fewest bookings that earn it.
//@ expert demo
//@ broken: (mut bookings: Vec<(i64, i64, i64)>) ~> (bookings: Vec<(i64, i64, i64)>)
//@ wrong: booking.1 + CLEANING <= start ~> booking.1 + CLEANING < start

use std::cmp::Reverse;

const CLEANING: i64 = 1; // or 0 or 2

pub fn best_bookings(mut bookings: Vec<(i64, i64, i64)>) -> (i64, usize) {
    bookings.sort_unstable_by_key(|booking| booking.1);
    // The best result from the first so many bookings.
    let mut best = vec![(0, Reverse(0))];
    for (index, &(start, _, pay)) in bookings.iter().enumerate() {
        let earlier = bookings[..index].partition_point(|booking| booking.1 + CLEANING <= start);
        let (total, Reverse(count)) = best[earlier];
        let taken = (total + pay, Reverse(count + 1));
        best.push(taken.max(best[index]));
    }
    let (total, Reverse(count)) = best[bookings.len()];
    (total, count)
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(3..9, |g| {
        let start = g.int(0..14);
        (start, start + g.int(1..5), g.int(1..10))
    })
}
