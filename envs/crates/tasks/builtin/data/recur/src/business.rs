//! Working days, and moving dates onto them.

use std::collections::BTreeSet;

use crate::{Date, Weekday};

/// Any collection of days.
pub trait DaySet {
    /// Tells whether `date` belongs to the collection.
    fn includes(&self, date: Date) -> bool;
}

impl DaySet for BTreeSet<Date> {
    /// Includes the dates in the set.
    fn includes(&self, date: Date) -> bool {
        self.contains(&date)
    }
}

/// Where a date goes that is not a business day.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Roll {
    /// To the next business day.
    Following,
    /// To the previous business day.
    Preceding,
    /// To the next business day if that is in the same month, else to the previous.
    ModifiedFollowing,
    /// To the closest business day, or the later of two that are equally close.
    Nearest,
}

/// Says on which days work is done: all but weekend days and holidays.
#[derive(Debug, Clone)]
pub struct BusinessCalendar<H = BTreeSet<Date>> {
    weekend: Vec<Weekday>,
    holidays: H,
}

impl<H: DaySet> BusinessCalendar<H> {
    /// Makes a calendar with these holidays and a weekend of Saturday and Sunday.
    pub fn new(holidays: H) -> Self {
        BusinessCalendar {
            weekend: vec![Weekday::Saturday, Weekday::Sunday],
            holidays,
        }
    }

    /// Replaces the weekend days.
    pub fn with_weekend(mut self, weekend: &[Weekday]) -> Self {
        self.weekend = weekend.to_vec();
        self
    }

    /// Tells whether `date` is neither a weekend day nor a holiday.
    pub fn is_business_day(&self, date: Date) -> bool {
        !self.weekend.contains(&date.weekday()) && !self.holidays.includes(date)
    }

    /// Returns the first business day strictly after `date` if `step` is 1, or the
    /// last one strictly before it if `step` is -1. `None` if there is none.
    fn seek(&self, date: Date, step: i64) -> Option<Date> {
        let mut date = date.add_days(step)?;
        while !self.is_business_day(date) {
            date = date.add_days(step)?;
        }
        Some(date)
    }

    /// Returns `date` if it is a business day, and otherwise moves it as `roll`
    /// says. Returns `None` if a day that is needed lies outside the calendar.
    pub fn roll(&self, date: Date, roll: Roll) -> Option<Date> {
        if self.is_business_day(date) {
            return Some(date);
        }
        match roll {
            Roll::Following => self.seek(date, 1),
            Roll::Preceding => self.seek(date, -1),
            Roll::ModifiedFollowing => self
                .seek(date, 1)
                .filter(|next| (next.year(), next.month()) == (date.year(), date.month()))
                .or_else(|| self.seek(date, -1)),
            Roll::Nearest => {
                let (before, after) = (self.seek(date, -1)?, self.seek(date, 1)?);
                if before.days_until(date) < date.days_until(after) {
                    Some(before)
                } else {
                    Some(after)
                }
            }
        }
    }

    /// Returns the `count`-th business day after `date`, or before it if `count` is
    /// negative. A count of 0 returns `date`, business day or not. Returns `None`
    /// outside the calendar.
    pub fn add_business_days(&self, date: Date, count: i64) -> Option<Date> {
        (0..count.unsigned_abs()).try_fold(date, |date, _| self.seek(date, count.signum()))
    }

    /// Counts the business days from `from` up to but not including `to`. If `to` is
    /// the earlier date, returns minus the count for the swapped dates.
    pub fn business_days_between(&self, from: Date, to: Date) -> i64 {
        if to < from {
            return -self.business_days_between(to, from);
        }
        (from.serial()..to.serial())
            .filter_map(Date::from_serial)
            .filter(|&date| self.is_business_day(date))
            .count() as i64
    }
}
