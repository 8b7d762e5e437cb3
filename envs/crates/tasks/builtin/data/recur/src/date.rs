//! Days of the Gregorian calendar, from 0001-01-01 to 9999-12-31.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Weekday};

/// Tells whether the year has a 29 February: it is divisible by 4, and either
/// not by 100 or also by 400.
pub fn is_leap_year(year: i32) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

/// Returns the length of a month, which must be from 1 (January) to 12.
pub fn days_in_month(year: i32, month: u32) -> u32 {
    match month {
        2 if is_leap_year(year) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Returns the number of days in the year.
pub fn days_in_year(year: i32) -> u32 {
    if is_leap_year(year) {
        366
    } else {
        365
    }
}

/// Returns the number of days from 0001-01-01 to 1 January of `year` (1 or more).
fn days_before_year(year: i32) -> i64 {
    let past = i64::from(year) - 1;
    past * 365 + past / 4 - past / 100 + past / 400
}

/// A day that exists in the calendar. Dates are ordered by time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: i32,
    month: u32,
    day: u32,
}

impl Date {
    /// Makes a date. Returns `None` unless the year is from 1 to 9999, the month
    /// from 1 to 12 and the day from 1 to the length of that month.
    pub fn new(year: i32, month: u32, day: u32) -> Option<Date> {
        if !(1..=9999).contains(&year) || !(1..=12).contains(&month) {
            return None;
        }
        if day == 0 || day > days_in_month(year, month) {
            return None;
        }
        Some(Date { year, month, day })
    }

    /// Returns the year.
    pub fn year(self) -> i32 {
        self.year
    }

    /// Returns the month, from 1 to 12.
    pub fn month(self) -> u32 {
        self.month
    }

    /// Returns the day of the month, from 1.
    pub fn day(self) -> u32 {
        self.day
    }

    /// Returns the day of the year: 1 for 1 January.
    pub fn day_of_year(self) -> u32 {
        let earlier: u32 = (1..self.month)
            .map(|month| days_in_month(self.year, month))
            .sum();
        earlier + self.day
    }

    /// Returns the number of days since 0001-01-01, whose own serial is 0.
    pub fn serial(self) -> i64 {
        days_before_year(self.year) + i64::from(self.day_of_year()) - 1
    }

    /// Returns the date with this [`serial`](Date::serial), or `None` if it lies
    /// outside the years 1 to 9999.
    pub fn from_serial(serial: i64) -> Option<Date> {
        if serial < 0 || serial >= days_before_year(10_000) {
            return None;
        }
        let mut year = (serial / 366) as i32 + 1;
        while days_before_year(year + 1) <= serial {
            year += 1;
        }
        let mut rest = (serial - days_before_year(year)) as u32;
        let mut month = 1;
        while rest >= days_in_month(year, month) {
            rest -= days_in_month(year, month);
            month += 1;
        }
        Date::new(year, month, rest + 1)
    }

    /// Returns the day of the week. 0001-01-01 is a Monday.
    pub fn weekday(self) -> Weekday {
        Weekday::from_offset(self.serial())
    }

    /// Moves by `days`, backwards if negative. Returns `None` outside the calendar.
    pub fn add_days(self, days: i64) -> Option<Date> {
        Date::from_serial(self.serial().checked_add(days)?)
    }

    /// Moves by `months`, backwards if negative, keeping the day of the month or,
    /// in a month too short for it, taking the last. Returns `None` outside the
    /// calendar.
    pub fn add_months(self, months: i64) -> Option<Date> {
        let index = i64::from(self.year) * 12 + i64::from(self.month) - 1;
        let index = index.checked_add(months)?;
        let year = i32::try_from(index.div_euclid(12)).ok()?;
        let month = index.rem_euclid(12) as u32 + 1;
        Date::new(year, month, self.day.min(days_in_month(year, month)))
    }

    /// Returns the number of days from here to `other`, negative if that is earlier.
    pub fn days_until(self, other: Date) -> i64 {
        other.serial() - self.serial()
    }

    /// Returns the ISO year and week number. A week, Monday to Sunday, belongs to
    /// the year of its Thursday, and each year's weeks are numbered from 1.
    pub fn iso_week(self) -> (i32, u32) {
        let thursday = self
            .add_days(3 - i64::from(self.weekday().index()))
            .unwrap_or(self);
        (thursday.year, (thursday.day_of_year() - 1) / 7 + 1)
    }
}

impl fmt::Display for Date {
    /// Writes `YYYY-MM-DD`, padded with zeros.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

impl fmt::Debug for Date {
    /// Writes the same text as `Display`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads a number written as exactly `width` ASCII digits, and nothing else.
fn fixed_digits(text: &str, width: usize) -> Option<u32> {
    if text.len() != width || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse().ok()
}

impl FromStr for Date {
    type Err = Error;

    /// Reads `YYYY-MM-DD` with exactly four, two and two digits. Any other text, or
    /// a day that does not exist, is [`Error::InvalidDate`] with the whole text.
    fn from_str(text: &str) -> Result<Date, Error> {
        let read = || {
            let (year, rest) = text.split_once('-')?;
            let (month, day) = rest.split_once('-')?;
            Date::new(
                fixed_digits(year, 4)? as i32,
                fixed_digits(month, 2)?,
                fixed_digits(day, 2)?,
            )
        };
        read().ok_or_else(|| Error::InvalidDate(text.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn early_years_start_after_whole_years() {
        assert_eq!([1, 2, 5].map(days_before_year), [0, 365, 1461]);
    }

    #[test]
    fn centuries_skip_a_leap_day() {
        assert_eq!([101, 401].map(days_before_year), [36_524, 146_097]);
    }

    #[test]
    fn fixed_digits_need_the_exact_width() {
        assert_eq!(
            ["7", "07", "007", "+7"].map(|text| fixed_digits(text, 2)),
            [None, Some(7), None, None]
        );
    }
}
