//! The days, weeks, months and years in which a rule looks for dates.

use crate::{days_in_month, Date, Frequency, Weekday};

/// A run of consecutive days that includes both ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Period {
    pub(crate) first: Date,
    pub(crate) last: Date,
}

impl Period {
    /// Returns the period of this frequency that contains `date`. The calendar's
    /// last week is cut short at its last day.
    pub(crate) fn containing(frequency: Frequency, date: Date) -> Period {
        let (year, month) = (date.year(), date.month());
        let (first, last) = match frequency {
            Frequency::Daily => (Some(date), Some(date)),
            Frequency::Weekly => {
                let back = Weekday::Monday.days_until(date.weekday());
                let ahead = date.weekday().days_until(Weekday::Sunday);
                (
                    date.add_days(-i64::from(back)),
                    date.add_days(i64::from(ahead)).or(Date::new(year, 12, 31)),
                )
            }
            Frequency::Monthly => (
                Date::new(year, month, 1),
                Date::new(year, month, days_in_month(year, month)),
            ),
            Frequency::Yearly => (Date::new(year, 1, 1), Date::new(year, 12, 31)),
        };
        Period {
            first: first.unwrap_or(date),
            last: last.unwrap_or(date),
        }
    }

    /// Returns the period that comes `steps` periods after this one, which must be
    /// of the same frequency, or `None` if it would begin after the calendar's end.
    pub(crate) fn advance(self, frequency: Frequency, steps: u32) -> Option<Period> {
        let steps = i64::from(steps);
        let first = match frequency {
            Frequency::Daily => self.first.add_days(steps),
            Frequency::Weekly => self.first.add_days(steps * 7),
            Frequency::Monthly => self.first.add_months(steps),
            Frequency::Yearly => self.first.add_months(steps * 12),
        }?;
        Some(Period::containing(frequency, first))
    }

    /// Returns every day of the period in order.
    pub(crate) fn days(self) -> Vec<Date> {
        (self.first.serial()..=self.last.serial())
            .filter_map(Date::from_serial)
            .collect()
    }

    /// Tells whether `date`, which lies in the period, is the `nth` day with its
    /// weekday there: 1 is the first such day and -1 the last.
    pub(crate) fn is_nth_weekday(self, date: Date, nth: i32) -> bool {
        let from_start = self.first.days_until(date) / 7 + 1;
        let from_end = date.days_until(self.last) / 7 + 1;
        i64::from(nth) == from_start || i64::from(nth) == -from_end
    }
}
