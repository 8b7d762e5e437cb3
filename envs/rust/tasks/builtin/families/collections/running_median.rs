//! # Sliding ranks
//! For each window of `width` neighbouring values, take the value that would be at index `(width - 1) /
//! {DIVISOR}` if the window were sorted. Return these in order. `width` is at least 1. Both it and the list
//! may be in the tens of thousands.
//@ expert test
//@ broken: low.insert(moved) ~> low.insert(&moved)
//@ wrong: (width - 1) / DIVISOR + 1 ~> (width / DIVISOR + 1).min(width)
//@ size: Both it and the list may be in the tens of thousands

use std::collections::BTreeSet;

const DIVISOR: usize = 2; // or 3 or 4

pub fn sliding_ranks(values: &[i64], width: usize) -> Vec<i64> {
    let wanted = (width - 1) / DIVISOR + 1;
    // The window's `wanted` least entries, and the others. Indices tell equal values apart.
    let mut low: BTreeSet<(i64, usize)> = BTreeSet::new();
    let mut high = BTreeSet::new();
    let mut ranks = Vec::new();
    for (index, &value) in values.iter().enumerate() {
        let entry = (value, index);
        if low.last().is_some_and(|&greatest| entry < greatest) {
            low.insert(entry);
        } else {
            high.insert(entry);
        }
        if let Some(old) = index.checked_sub(width) {
            let entry = (values[old], old);
            if !low.remove(&entry) {
                high.remove(&entry);
            }
        }
        if low.len() > wanted {
            high.extend(low.pop_last());
        }
        if low.len() < wanted {
            if let Some(moved) = high.pop_first() {
                low.insert(moved);
            }
        }
        if index + 1 >= width {
            ranks.extend(low.last().map(|&(value, _)| value));
        }
    }
    ranks
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(5..13, 0..30), g.size(1..7))
}

fn large(g: &mut Gen) -> impl Debug {
    (g.ints(50000..50001, 0..99999), 25000)
}
