//! Recurring calendar rules, business days and schedules.
//!
//! A [`Rule`] such as `FREQ=MONTHLY;BYDAY=-1FR` describes days that repeat. A
//! [`Schedule`] combines rules with single dates and exceptions, and can move
//! its dates off the weekends and holidays of a [`BusinessCalendar`].

mod business;
mod date;
mod describe;
mod error;
mod expand;
mod parse;
mod period;
mod rule;
mod schedule;
mod weekday;

pub use business::{BusinessCalendar, DaySet, Roll};
pub use date::{days_in_month, days_in_year, is_leap_year, Date};
pub use describe::{describe, ordinal};
pub use error::Error;
pub use expand::Occurrences;
pub use rule::{ByDay, End, Frequency, Rule};
pub use schedule::Schedule;
pub use weekday::Weekday;
