//! Taking orders, one at a time.

use crate::book::Entry;
use crate::stops::Stops;
use crate::{Book, Lifetime, Order, OrderId, Price, Reject, Rules, Trade};

/// What came of an accepted order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// The id of the order.
    pub id: OrderId,
    /// Its trades, and then those of the stop orders that were set off, in order.
    pub trades: Vec<Trade>,
    /// Waiting orders that were removed because their own account reached them, in order.
    pub displaced: Vec<OrderId>,
    /// The stop orders that were set off, in order.
    pub triggered: Vec<OrderId>,
}

/// One market. Accepted orders, stop orders among them, get the ids 1, 2, 3 and so on.
/// A refused request changes nothing and uses no id.
#[derive(Debug, Clone, Default)]
pub struct Exchange {
    rules: Rules,
    book: Book,
    stops: Stops,
    /// The price of the latest trade.
    last_price: Option<Price>,
    /// The latest id given out, or 0.
    last_id: OrderId,
}

impl Exchange {
    /// Makes a market with these rules and no orders or trades.
    pub fn new(rules: Rules) -> Exchange {
        Exchange {
            rules,
            ..Exchange::default()
        }
    }

    /// Returns the waiting orders. Stop orders are not among them until they are set off.
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Returns the price of the latest trade, if there has been one.
    pub fn last_price(&self) -> Option<Price> {
        self.last_price
    }

    /// Gives out the next id, in an otherwise empty report.
    fn open_report(&mut self) -> Report {
        self.last_id += 1;
        Report {
            id: self.last_id,
            ..Report::default()
        }
    }

    /// Refuses a post-only order for which anything is [available](Book::available), and a
    /// fill-or-kill order for which too little is.
    fn check_lifetime(&self, order: &Order) -> Result<(), Reject> {
        let available = self.book.available(order);
        match order.lifetime {
            Lifetime::PostOnly if available > 0 => Err(Reject::WouldTrade),
            Lifetime::FillOrKill if available < u64::from(order.quantity) => {
                Err(Reject::CannotFill)
            }
            _ => Ok(()),
        }
    }

    /// Sweeps the book with a checked order, adds the outcome to `report`, and updates the
    /// last price. What is left waits in the book under `id` if its lifetime says so.
    fn execute(&mut self, id: OrderId, mut order: Order, report: &mut Report) {
        let (trades, displaced) = self.book.sweep(&mut order);
        if let Some(trade) = trades.last() {
            self.last_price = Some(trade.price);
        }
        report.trades.extend(trades);
        report.displaced.extend(displaced);
        let waits =
            order.quantity > 0 && matches!(order.lifetime, Lifetime::Rest | Lifetime::PostOnly);
        if let (true, Some(price)) = (waits, order.limit) {
            self.book.insert(
                order.side,
                Entry {
                    id,
                    account: order.account,
                    price,
                    quantity: order.quantity,
                },
            );
        }
    }

    /// Sets off stop orders one at a time, each time the oldest that is due at the current
    /// last price, until none is. Each is listed in `report` and executed under its own
    /// id, unless its lifetime refuses it, in which case it is just dropped.
    fn run_stops(&mut self, report: &mut Report) {
        while let Some((id, order)) = self.last_price.and_then(|last| self.stops.pop_due(last)) {
            report.triggered.push(id);
            if self.check_lifetime(&order).is_ok() {
                self.execute(id, order, report);
            }
        }
    }

    /// Checks an order against the rules and then its lifetime, executes it, and then sets
    /// off the stop orders that have become due.
    pub fn submit(&mut self, order: Order) -> Result<Report, Reject> {
        self.rules.check(&order, self.last_price)?;
        self.check_lifetime(&order)?;
        let mut report = self.open_report();
        self.execute(report.id, order, &mut report);
        self.run_stops(&mut report);
        Ok(report)
    }

    /// Checks an order against the rules, and holds it until the last price is at or above
    /// `trigger` for a buy, or at or below it for a sell. That may be at once.
    pub fn submit_stop(&mut self, trigger: Price, order: Order) -> Result<Report, Reject> {
        self.rules.check(&order, self.last_price)?;
        let mut report = self.open_report();
        self.stops.add(report.id, trigger, order);
        self.run_stops(&mut report);
        Ok(report)
    }

    /// Withdraws an order from the book or a held stop order, and returns the quantity that
    /// it had left. Any other id is [`Reject::UnknownOrder`].
    pub fn cancel(&mut self, id: OrderId) -> Result<u32, Reject> {
        if let Some((_, entry)) = self.book.remove(id) {
            return Ok(entry.quantity);
        }
        self.stops
            .remove(id)
            .map(|order| order.quantity)
            .ok_or(Reject::UnknownOrder)
    }

    /// Sets what is left of an order in the book, and returns the old quantity. The order
    /// loses its place in the queue only if it grows. The quantity is checked against the
    /// rules first; an id that is not in the book is [`Reject::UnknownOrder`].
    pub fn amend(&mut self, id: OrderId, quantity: u32) -> Result<u32, Reject> {
        self.rules.check_quantity(quantity)?;
        self.book.resize(id, quantity).ok_or(Reject::UnknownOrder)
    }
}
