//! What each account holds, has earned and has paid. All amounts are in cents.

use std::collections::{BTreeMap, VecDeque};

use crate::{average_price, Account, Price, Side, Trade};

/// What an exchange charges.
pub trait FeeSchedule {
    /// Returns the fee for one side of a trade that costs `cost`. `is_taker` tells whether
    /// that side was the incoming order.
    fn fee(&self, cost: u64, is_taker: bool) -> u64;
}

/// Fees in proportion to the cost, in basis points (parts in 10,000).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FlatRate {
    /// The rate for the waiting order.
    pub maker: u64,
    /// The rate for the incoming order.
    pub taker: u64,
}

impl FeeSchedule for FlatRate {
    /// Applies the rate, and rounds up to a whole cent.
    fn fee(&self, cost: u64, is_taker: bool) -> u64 {
        let rate = if is_taker { self.taker } else { self.maker };
        (cost * rate).div_ceil(10_000)
    }
}

/// Units that were bought or sold together and are still open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Lot {
    side: Side,
    price: Price,
    quantity: u32,
}

impl Lot {
    /// Returns the profit, negative for a loss, of closing `quantity` of the units at
    /// `price`. Bought units gain from a higher price, and sold ones from a lower.
    fn profit(&self, quantity: u32, price: Price) -> i64 {
        let rise = price.cost(quantity) as i64 - self.price.cost(quantity) as i64;
        match self.side {
            Side::Buy => rise,
            Side::Sell => -rise,
        }
    }
}

/// The holdings of one account.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Position {
    /// The open lots, oldest first. All are of one side, and none is empty.
    lots: VecDeque<Lot>,
    /// The profit of all closed units, before fees.
    pub realized: i64,
    /// The fees paid.
    pub fees: u64,
}

impl Position {
    /// Records a purchase or a sale. It first closes open units of the opposite side, oldest
    /// first, which realizes their profit. What remains of it is a new lot.
    pub fn record(&mut self, side: Side, mut quantity: u32, price: Price) {
        while let Some(lot) = self.lots.front_mut() {
            if quantity == 0 || lot.side == side {
                break;
            }
            let closed = quantity.min(lot.quantity);
            self.realized += lot.profit(closed, price);
            lot.quantity -= closed;
            quantity -= closed;
            if lot.quantity == 0 {
                self.lots.pop_front();
            }
        }
        if quantity > 0 {
            self.lots.push_back(Lot {
                side,
                price,
                quantity,
            });
        }
    }

    /// Returns the number of open units, negative if they were sold.
    pub fn net(&self) -> i64 {
        self.lots
            .iter()
            .map(|lot| match lot.side {
                Side::Buy => i64::from(lot.quantity),
                Side::Sell => -i64::from(lot.quantity),
            })
            .sum()
    }

    /// Returns the [`average_price`] of the open units, if there are any.
    pub fn entry_price(&self) -> Option<Price> {
        average_price(self.lots.iter().map(|lot| (lot.price, lot.quantity)))
    }

    /// Returns the profit of closing all open units at `mark`.
    pub fn unrealized(&self, mark: Price) -> i64 {
        self.lots
            .iter()
            .map(|lot| lot.profit(lot.quantity, mark))
            .sum()
    }

    /// Returns the realized and the unrealized profit at `mark`, less the fees.
    pub fn total(&self, mark: Price) -> i64 {
        self.realized + self.unrealized(mark) - self.fees as i64
    }
}

/// The positions of all accounts that have traded.
#[derive(Debug, Clone)]
pub struct Ledger<F> {
    fees: F,
    positions: BTreeMap<Account, Position>,
}

impl<F: FeeSchedule> Ledger<F> {
    /// Makes a ledger with no trades.
    pub fn new(fees: F) -> Self {
        Ledger {
            fees,
            positions: BTreeMap::new(),
        }
    }

    /// Records a trade in the positions of its buyer and its seller, and charges each a fee.
    pub fn post(&mut self, trade: &Trade) {
        for side in [Side::Buy, Side::Sell] {
            let position = self.positions.entry(trade.account(side)).or_default();
            position.record(side, trade.quantity, trade.price);
            position.fees += self
                .fees
                .fee(trade.price.cost(trade.quantity), side == trade.taker);
        }
    }

    /// Returns a copy of an account's position, which is empty if it has not traded.
    pub fn position(&self, account: Account) -> Position {
        self.positions.get(&account).cloned().unwrap_or_default()
    }

    /// Lists the accounts that have traded, with their [total](Position::total) at `mark`:
    /// the highest total first, and the lower account first among equals.
    pub fn ranking(&self, mark: Price) -> Vec<(Account, i64)> {
        let mut totals: Vec<(Account, i64)> = self
            .positions
            .iter()
            .map(|(&account, position)| (account, position.total(mark)))
            .collect();
        totals.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
        totals
    }
}
