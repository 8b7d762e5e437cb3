//! An order book with continuous matching, auctions and accounts.
//!
//! An [`Exchange`] checks each [`Order`] against its [`Rules`] and matches it with the
//! orders in its [`Book`], best price first and then oldest first. The [`Trade`]s that
//! result can be fed to a [`Ledger`] of positions or summarized as [`Candle`]s.

mod auction;
mod book;
mod candles;
mod exchange;
mod ledger;
mod order;
mod price;
mod rules;
mod stops;

pub use auction::{clearing, Clearing};
pub use book::Book;
pub use candles::{candles, Candle};
pub use exchange::{Exchange, Report};
pub use ledger::{FeeSchedule, FlatRate, Ledger, Position};
pub use order::{Account, Lifetime, Order, OrderId, Side, Trade};
pub use price::{average_price, Price};
pub use rules::{Reject, Rules};
