//! Finding one price for a batch of orders, as when a market opens.
//!
//! Accounts and lifetimes play no part in an auction.

use std::cmp::{Ordering, Reverse};

use crate::{Order, Price, Side};

/// The outcome of an auction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clearing {
    /// The price of all trades.
    pub price: Price,
    /// How many units change hands.
    pub volume: u64,
    /// How many units each order trades, in the order in which they were given.
    pub fills: Vec<u32>,
}

/// Returns the total quantity of one side's orders that accept `price`.
fn interest(orders: &[Order], side: Side, price: Price) -> u64 {
    orders
        .iter()
        .filter(|order| order.side == side && order.accepts(price))
        .map(|order| u64::from(order.quantity))
        .sum()
}

/// Returns the volume that would trade at `price`, which is the smaller side's interest,
/// and the surplus, by which the larger side's interest exceeds it.
fn volume_and_surplus(orders: &[Order], price: Price) -> (u64, u64) {
    let demand = interest(orders, Side::Buy, price);
    let supply = interest(orders, Side::Sell, price);
    (demand.min(supply), demand.abs_diff(supply))
}

/// Orders two orders of one side: those without a limit first, and then by keener limit.
fn priority(a: &Order, b: &Order) -> Ordering {
    match (a.limit, b.limit) {
        (Some(x), Some(y)) => a.side.rank(x, y),
        (x, y) => x.is_some().cmp(&y.is_some()),
    }
}

/// Shares `volume` among one side's orders, and writes each share into `fills` at the
/// order's index. Orders are filled in full by priority, the earlier of equals first,
/// until the volume is used up. The other side's entries are left alone.
fn allocate(orders: &[Order], side: Side, mut volume: u64, fills: &mut [u32]) {
    let mut queue: Vec<usize> = (0..orders.len())
        .filter(|&index| orders[index].side == side)
        .collect();
    queue.sort_by(|&a, &b| priority(&orders[a], &orders[b]));
    for index in queue {
        let share = volume.min(u64::from(orders[index].quantity));
        fills[index] = share as u32;
        volume -= share;
    }
}

/// Runs an auction, or returns `None` if nothing can trade.
///
/// The price is one of the orders' limits or `reference`: the one with the greatest
/// volume, then the least surplus, then the nearest to `reference`, then the lowest.
/// Each side shares the volume by priority.
pub fn clearing(orders: &[Order], reference: Price) -> Option<Clearing> {
    let candidates = orders
        .iter()
        .filter_map(|order| order.limit)
        .chain([reference]);
    let price = candidates.min_by_key(|&price| {
        let (volume, surplus) = volume_and_surplus(orders, price);
        (Reverse(volume), surplus, price.distance(reference), price)
    })?;
    let (volume, _) = volume_and_surplus(orders, price);
    if volume == 0 {
        return None;
    }
    let mut fills = vec![0; orders.len()];
    allocate(orders, Side::Buy, volume, &mut fills);
    allocate(orders, Side::Sell, volume, &mut fills);
    Some(Clearing {
        price,
        volume,
        fills,
    })
}
