//! Orders and trades.

use std::cmp::Ordering;
use std::fmt;

use crate::Price;

/// The number that an exchange gives to an order.
pub type OrderId = u64;

/// The number of a trader.
pub type Account = u32;

/// Whether an order buys or sells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Buy,
    Sell,
}

impl Side {
    /// Returns the side that this one trades with.
    pub fn opposite(self) -> Side {
        match self {
            Side::Buy => Side::Sell,
            Side::Sell => Side::Buy,
        }
    }

    /// Orders two limits of this side, the keener one first: the higher for buyers and
    /// the lower for sellers.
    pub fn rank(self, a: Price, b: Price) -> Ordering {
        match self {
            Side::Buy => b.cmp(&a),
            Side::Sell => a.cmp(&b),
        }
    }
}

/// What becomes of the part of an order that cannot trade at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// It waits in the book if the order has a limit, and is dropped if not.
    Rest,
    /// It is dropped.
    ImmediateOrCancel,
    /// The order is refused unless all of it can trade at once.
    FillOrKill,
    /// The order is refused if any of it could trade at once; otherwise as `Rest`.
    PostOnly,
}

/// A wish to trade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Order {
    /// Who wants to trade.
    pub account: Account,
    /// Whether to buy or to sell.
    pub side: Side,
    /// How many units are still wanted.
    pub quantity: u32,
    /// The worst acceptable price, or `None` for any price.
    pub limit: Option<Price>,
    /// What becomes of the part that cannot trade at once.
    pub lifetime: Lifetime,
}

impl Order {
    /// Makes an order with a limit and [`Lifetime::Rest`].
    pub fn limit(account: Account, side: Side, quantity: u32, limit: Price) -> Order {
        Order {
            limit: Some(limit),
            ..Order::market(account, side, quantity)
        }
    }

    /// Makes an order with no limit and [`Lifetime::Rest`].
    pub fn market(account: Account, side: Side, quantity: u32) -> Order {
        Order {
            account,
            side,
            quantity,
            limit: None,
            lifetime: Lifetime::Rest,
        }
    }

    /// Replaces the lifetime.
    pub fn with_lifetime(self, lifetime: Lifetime) -> Order {
        Order { lifetime, ..self }
    }

    /// Tells whether the order would trade at `price`: it has no limit, or the price is
    /// at most a buyer's limit or at least a seller's.
    pub fn accepts(&self, price: Price) -> bool {
        match self.limit {
            Some(limit) => self.side.rank(limit, price).is_le(),
            None => true,
        }
    }
}

/// Units that changed hands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trade {
    /// Who bought.
    pub buyer: Account,
    /// Who sold.
    pub seller: Account,
    /// How many units.
    pub quantity: u32,
    /// At what price for each.
    pub price: Price,
    /// The side of the incoming order; the other was waiting in the book.
    pub taker: Side,
}

impl Trade {
    /// Returns the account on one side of the trade.
    pub fn account(&self, side: Side) -> Account {
        match side {
            Side::Buy => self.buyer,
            Side::Sell => self.seller,
        }
    }
}

impl fmt::Display for Trade {
    /// Writes `BUYER buys QUANTITY from SELLER at PRICE`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} buys {} from {} at {}",
            self.buyer, self.quantity, self.seller, self.price
        )
    }
}
