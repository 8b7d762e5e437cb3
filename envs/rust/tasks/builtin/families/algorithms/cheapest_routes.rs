//! # Cheapest routes
//! Towns are numbered from 0, and each road `(from, to, cost)` goes one way. Every road taken also costs a
//! toll of {TOLL}. Return the least cost from town 0 to each town, or `None` where there is no route.
//@ hard train
//@ broken: Some(Reverse((cost, town))) ~> Some((cost, town))
//@ wrong: exits[from].push((to, cost)) ~> exits[from.min(to)].push((to.max(from), cost))
//@ slack: 2

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const TOLL: i64 = 1; // or 2 or 5 or 10

pub fn cheapest_routes(towns: usize, roads: &[(usize, usize, i64)]) -> Vec<Option<i64>> {
    let mut exits = vec![Vec::new(); towns];
    for &(from, to, cost) in roads {
        exits[from].push((to, cost));
    }
    let mut best = vec![None; towns];
    let mut frontier = BinaryHeap::new();
    frontier.push(Reverse((0, 0)));
    while let Some(Reverse((cost, town))) = frontier.pop() {
        if best[town].is_none() {
            best[town] = Some(cost);
            for &(next, price) in &exits[town] {
                frontier.push(Reverse((cost + price + TOLL, next)));
            }
        }
    }
    best
}

fn input(g: &mut Gen) -> impl Debug {
    let n = g.size(3..6);
    (n, g.list(4..10, |g| (g.size(0..n), g.size(0..n), g.int(0..20))))
}

fn large(g: &mut Gen) -> impl Debug {
    // A chain that is listed backwards, with shortcuts that may or may not pay, and some ways back.
    let mut roads: Vec<_> = (0..5999).rev().map(|town| (town, town + 1, g.int(0..9))).collect();
    for town in (0..5990).step_by(20) {
        roads.extend([(town, town + 3, g.int(0..40)), (town + 3, town + 2, g.int(0..3))]);
    }
    (6000, roads)
}
