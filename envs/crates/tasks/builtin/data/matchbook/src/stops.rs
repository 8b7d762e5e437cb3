//! Orders that stay hidden until the price reaches a trigger.

use crate::{Order, OrderId, Price, Side};

/// An order with its trigger.
#[derive(Debug, Clone, Copy)]
struct Stop {
    id: OrderId,
    trigger: Price,
    order: Order,
}

impl Stop {
    /// Tells whether the last price sets the order off: a buy at or above its trigger,
    /// and a sell at or below it.
    fn is_due(&self, last: Price) -> bool {
        match self.order.side {
            Side::Buy => last >= self.trigger,
            Side::Sell => last <= self.trigger,
        }
    }
}

/// The stop orders that have not been set off, oldest first.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stops {
    waiting: Vec<Stop>,
}

impl Stops {
    /// Adds a stop order as the newest.
    pub(crate) fn add(&mut self, id: OrderId, trigger: Price, order: Order) {
        self.waiting.push(Stop { id, trigger, order });
    }

    /// Takes out the order with this id, if it is there.
    pub(crate) fn remove(&mut self, id: OrderId) -> Option<Order> {
        let index = self.waiting.iter().position(|stop| stop.id == id)?;
        Some(self.waiting.remove(index).order)
    }

    /// Takes out the oldest order that is due at the price `last`, with its id.
    pub(crate) fn pop_due(&mut self, last: Price) -> Option<(OrderId, Order)> {
        let id = self.waiting.iter().find(|stop| stop.is_due(last))?.id;
        Some((id, self.remove(id)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buy_stops_wait_for_a_rise() {
        let mut stops = Stops::default();
        stops.add(4, Price(50), Order::market(1, Side::Buy, 1));
        assert_eq!(
            [49, 50, 51].map(|last| stops.pop_due(Price(last)).map(|(id, _)| id)),
            [None, Some(4), None]
        );
    }

    #[test]
    fn the_oldest_due_stop_goes_first() {
        let mut stops = Stops::default();
        for (id, trigger) in [(1, 10), (2, 20), (3, 30)] {
            stops.add(id, Price(trigger), Order::market(1, Side::Sell, 1));
        }
        assert_eq!(
            [20; 3].map(|last| stops.pop_due(Price(last)).map(|(id, _)| id)),
            [Some(2), Some(3), None]
        );
    }
}
