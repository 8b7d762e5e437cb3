//! The checks that an order must pass.

use crate::{Order, Price};

/// Why an exchange refused a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reject {
    /// The quantity is 0 or not a multiple of the lot.
    BadQuantity,
    /// The quantity is above the maximum.
    TooLarge,
    /// The limit is 0 or not a multiple of the tick.
    BadPrice,
    /// The limit is too far from the last trade's price.
    OutsideBand,
    /// A post-only order could trade at once.
    WouldTrade,
    /// A fill-or-kill order cannot trade in full.
    CannotFill,
    /// No waiting order has that id.
    UnknownOrder,
}

/// The limits of one market.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    /// The step between prices, in cents. Never 0.
    pub tick: u32,
    /// The step between quantities. Never 0.
    pub lot: u32,
    /// The largest quantity allowed.
    pub max_quantity: u32,
    /// How far a limit may be from the last price, in percent of that price, if bounded.
    pub band_percent: Option<u32>,
}

impl Default for Rules {
    /// Returns a tick and a lot of 1, a maximum quantity of 1,000,000 and no band.
    fn default() -> Rules {
        Rules {
            tick: 1,
            lot: 1,
            max_quantity: 1_000_000,
            band_percent: None,
        }
    }
}

impl Rules {
    /// Checks for [`Reject::BadQuantity`] and then for [`Reject::TooLarge`].
    pub fn check_quantity(&self, quantity: u32) -> Result<(), Reject> {
        if quantity == 0 || quantity % self.lot != 0 {
            return Err(Reject::BadQuantity);
        }
        if quantity > self.max_quantity {
            return Err(Reject::TooLarge);
        }
        Ok(())
    }

    /// Tells whether `price` lies within the band around `last`, edges included and
    /// without rounding. With no band or no last price, every price does.
    fn is_in_band(&self, price: Price, last: Option<Price>) -> bool {
        match (self.band_percent, last) {
            (Some(percent), Some(last)) => {
                u64::from(price.distance(last)) * 100 <= last.cost(percent)
            }
            _ => true,
        }
    }

    /// Checks the quantity and then, if there is a limit, for [`Reject::BadPrice`] and
    /// for [`Reject::OutsideBand`]. `last` is the price of the last trade.
    pub fn check(&self, order: &Order, last: Option<Price>) -> Result<(), Reject> {
        self.check_quantity(order.quantity)?;
        let Some(limit) = order.limit else {
            return Ok(());
        };
        if limit.0 == 0 || limit.0 % self.tick != 0 {
            return Err(Reject::BadPrice);
        }
        if !self.is_in_band(limit, last) {
            return Err(Reject::OutsideBand);
        }
        Ok(())
    }
}
