//! The orders that are waiting to trade.

use crate::{Account, Order, OrderId, Price, Side, Trade};

/// A waiting order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) id: OrderId,
    pub(crate) account: Account,
    pub(crate) price: Price,
    /// What is left of the order. Never 0.
    pub(crate) quantity: u32,
}

/// Two queues of waiting orders, each with the keenest price first and, at equal
/// prices, the order that was inserted first.
#[derive(Debug, Clone, Default)]
pub struct Book {
    buys: Vec<Entry>,
    sells: Vec<Entry>,
}

impl Book {
    /// Returns the queue of one side.
    fn queue(&self, side: Side) -> &[Entry] {
        match side {
            Side::Buy => &self.buys,
            Side::Sell => &self.sells,
        }
    }

    /// Returns the queue of one side for changing it.
    fn queue_mut(&mut self, side: Side) -> &mut Vec<Entry> {
        match side {
            Side::Buy => &mut self.buys,
            Side::Sell => &mut self.sells,
        }
    }

    /// Returns the side of a waiting order and its index in that side's queue.
    fn find(&self, id: OrderId) -> Option<(Side, usize)> {
        [Side::Buy, Side::Sell].into_iter().find_map(|side| {
            let index = self.queue(side).iter().position(|entry| entry.id == id)?;
            Some((side, index))
        })
    }

    /// Puts an order into its queue, behind all with the same or a keener price.
    pub(crate) fn insert(&mut self, side: Side, entry: Entry) {
        let queue = self.queue_mut(side);
        let index = queue.partition_point(|other| side.rank(other.price, entry.price).is_le());
        queue.insert(index, entry);
    }

    /// Takes a waiting order out of the book, and returns it with its side.
    pub(crate) fn remove(&mut self, id: OrderId) -> Option<(Side, Entry)> {
        let (side, index) = self.find(id)?;
        Some((side, self.queue_mut(side).remove(index)))
    }

    /// Changes a waiting order's quantity, which must not become 0. The order keeps its
    /// place unless the quantity grows, and then goes behind all others at its price.
    /// Returns the old quantity, or `None` if there is no such order.
    pub(crate) fn resize(&mut self, id: OrderId, quantity: u32) -> Option<u32> {
        let (side, index) = self.find(id)?;
        let old = self.queue(side)[index];
        if quantity > old.quantity {
            self.queue_mut(side).remove(index);
            self.insert(side, Entry { quantity, ..old });
        } else {
            self.queue_mut(side)[index].quantity = quantity;
        }
        Some(old.quantity)
    }

    /// Returns what is left of a waiting order.
    pub fn remaining(&self, id: OrderId) -> Option<u32> {
        self.find(id)
            .map(|(side, index)| self.queue(side)[index].quantity)
    }

    /// Returns the keenest price of one side, if it has any order.
    pub fn best(&self, side: Side) -> Option<Price> {
        self.queue(side).first().map(|entry| entry.price)
    }

    /// Returns the cents between the best prices, if both sides have one.
    pub fn spread(&self) -> Option<u32> {
        Some(self.best(Side::Buy)?.distance(self.best(Side::Sell)?))
    }

    /// Returns up to `levels` prices of one side, keenest first, each with the total
    /// quantity that waits there.
    pub fn depth(&self, side: Side, levels: usize) -> Vec<(Price, u64)> {
        self.queue(side)
            .chunk_by(|a, b| a.price == b.price)
            .take(levels)
            .map(|level| {
                (
                    level[0].price,
                    level.iter().map(|entry| u64::from(entry.quantity)).sum(),
                )
            })
            .collect()
    }

    /// Returns the total quantity on the opposite side at prices that `order` accepts,
    /// leaving out the orders of its own account. Its own quantity plays no part.
    pub fn available(&self, order: &Order) -> u64 {
        self.queue(order.side.opposite())
            .iter()
            .filter(|entry| order.accepts(entry.price) && entry.account != order.account)
            .map(|entry| u64::from(entry.quantity))
            .sum()
    }

    /// Trades `order` against the front of the opposite queue until its quantity, which is
    /// lowered as it trades, is 0 or it accepts no more prices. Each trade is at the
    /// waiting order's price, and waiting orders that are used up leave the book.
    ///
    /// A waiting order of the same account is removed instead of traded with, when it is
    /// reached. Returns the trades and the ids of orders so removed, both in order.
    pub(crate) fn sweep(&mut self, order: &mut Order) -> (Vec<Trade>, Vec<OrderId>) {
        let queue = self.queue_mut(order.side.opposite());
        let (mut trades, mut displaced) = (Vec::new(), Vec::new());
        while let Some(front) = queue.first_mut() {
            if order.quantity == 0 || !order.accepts(front.price) {
                break;
            }
            if front.account == order.account {
                displaced.push(queue.remove(0).id);
                continue;
            }
            let quantity = order.quantity.min(front.quantity);
            let (buyer, seller) = match order.side {
                Side::Buy => (order.account, front.account),
                Side::Sell => (front.account, order.account),
            };
            trades.push(Trade {
                buyer,
                seller,
                quantity,
                price: front.price,
                taker: order.side,
            });
            order.quantity -= quantity;
            front.quantity -= quantity;
            if front.quantity == 0 {
                queue.remove(0);
            }
        }
        (trades, displaced)
    }
}
