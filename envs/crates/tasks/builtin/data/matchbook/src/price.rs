//! Prices as whole numbers of cents.

use std::fmt;

/// The price of one unit, in cents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Price(pub u32);

impl Price {
    /// Reads one or more digits, and optionally a dot and one or two more: `12`, `12.5`
    /// or `12.05`. Returns `None` for other text and for prices that are too large.
    pub fn parse(text: &str) -> Option<Price> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        let is_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if !is_digits(whole) || !is_digits(fraction) || fraction.len() > 2 {
            return None;
        }
        format!("{whole}{fraction:0<2}").parse().ok().map(Price)
    }

    /// Returns the cost of `quantity` units, in cents.
    pub fn cost(self, quantity: u32) -> u64 {
        u64::from(self.0) * u64::from(quantity)
    }

    /// Returns the number of cents between two prices, whichever is higher.
    pub fn distance(self, other: Price) -> u32 {
        self.0.abs_diff(other.0)
    }
}

impl fmt::Display for Price {
    /// Writes the price with exactly two decimals, such as `0.05` or `12.50`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

/// Returns the mean of some prices, each weighted by its quantity, to the nearest cent
/// with halves rounded up. Returns `None` if the quantities add up to 0.
pub fn average_price(fills: impl IntoIterator<Item = (Price, u32)>) -> Option<Price> {
    let (mut cost, mut total) = (0, 0);
    for (price, quantity) in fills {
        cost += price.cost(quantity);
        total += u64::from(quantity);
    }
    let cents = (cost + total / 2).checked_div(total)?;
    Some(Price(cents as u32))
}
