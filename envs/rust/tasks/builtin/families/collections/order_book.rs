//! # An order book
//! Each order is `(price, quantity)`: a positive quantity buys and a negative one sells. An order trades at
//! once with the best resting orders of the other side whose price it accepts (the lowest seller or the
//! highest buyer, and the oldest among equals), at the resting order's price. What is left of it rests,
//! unless that is less than {SMALLEST}. Return the trades as `(index of the resting order, price,
//! quantity)`.
//@ expert train
//@ broken: let Some(mut best) = other.first_entry() ~> let Some(best) = other.first_entry()
//@ wrong: own.insert((-side * price, index), left) ~> own.insert((-side * price, index), quantity.abs())

use std::collections::BTreeMap;

const SMALLEST: i64 = 1; // or 2 or 3

pub fn trades(orders: &[(i64, i64)]) -> Vec<(usize, i64, i64)> {
    // Buyers' prices are negated, so that on both sides the best order comes first.
    let mut buyers: BTreeMap<(i64, usize), i64> = BTreeMap::new();
    let mut sellers = BTreeMap::new();
    let mut trades = Vec::new();
    for (index, &(price, quantity)) in orders.iter().enumerate() {
        let side = quantity.signum();
        let (own, other) = if side > 0 { (&mut buyers, &mut sellers) } else { (&mut sellers, &mut buyers) };
        let mut left = quantity.abs();
        while left > 0 {
            let Some(mut best) = other.first_entry() else { break };
            let (rank, resting) = *best.key();
            if rank > side * price {
                break;
            }
            let traded = left.min(*best.get());
            trades.push((resting, rank.abs(), traded));
            left -= traded;
            *best.get_mut() -= traded;
            if *best.get() == 0 {
                best.remove();
            }
        }
        if left >= SMALLEST {
            own.insert((-side * price, index), left);
        }
    }
    trades
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(5..11, |g| (g.int(8..13), g.int(1..8) * if g.one_in(2) { 1 } else { -1 }))
}
