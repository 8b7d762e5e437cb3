//! Summaries of trading over equal spans of time.

use crate::{Price, Trade};

/// The trading in one span of time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candle {
    /// When the span begins.
    pub start: u64,
    /// The first price.
    pub open: Price,
    /// The highest price.
    pub high: Price,
    /// The lowest price.
    pub low: Price,
    /// The last price.
    pub close: Price,
    /// How many units were traded.
    pub volume: u64,
}

impl Candle {
    /// Makes a candle with no volume and all four prices at `price`.
    fn flat(start: u64, price: Price) -> Candle {
        Candle {
            start,
            open: price,
            high: price,
            low: price,
            close: price,
            volume: 0,
        }
    }

    /// Adds a trade as the latest one. The opening price stays as it is.
    fn add(&mut self, trade: &Trade) {
        self.high = self.high.max(trade.price);
        self.low = self.low.min(trade.price);
        self.close = trade.price;
        self.volume += u64::from(trade.quantity);
    }
}

/// Summarizes trades, given after their times and in order of time, in spans that begin at
/// the multiples of `width`, which must not be 0.
///
/// There is a candle for every span from that of the first trade to that of the last. A
/// span without trades has no volume, and all its prices are the close before it.
pub fn candles(trades: &[(u64, Trade)], width: u64) -> Vec<Candle> {
    let mut candles: Vec<Candle> = Vec::new();
    for (time, trade) in trades {
        let start = time - time % width;
        while let Some(&last) = candles.last().filter(|last| last.start + width < start) {
            candles.push(Candle::flat(last.start + width, last.close));
        }
        let mut candle = Candle::flat(start, trade.price);
        if let Some(&last) = candles.last().filter(|last| last.start == start) {
            candle = last;
            candles.pop();
        }
        candle.add(trade);
        candles.push(candle);
    }
    candles
}
