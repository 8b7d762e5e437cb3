//! What a recurrence rule consists of, and its canonical text.

use std::fmt;

use crate::{Date, Occurrences, Weekday};

/// The length of the periods in which a rule repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frequency {
    /// Single days.
    Daily,
    /// Weeks from Monday to Sunday.
    Weekly,
    /// Calendar months.
    Monthly,
    /// Calendar years.
    Yearly,
}

impl Frequency {
    /// Returns the variant's name in upper case, such as `DAILY`.
    pub fn keyword(self) -> &'static str {
        match self {
            Frequency::Daily => "DAILY",
            Frequency::Weekly => "WEEKLY",
            Frequency::Monthly => "MONTHLY",
            Frequency::Yearly => "YEARLY",
        }
    }
}

/// A weekday, or one particular instance of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ByDay {
    /// Which instance: 1 is the first, -1 the last, and `None` is every one.
    pub nth: Option<i32>,
    /// The day of the week.
    pub weekday: Weekday,
}

impl fmt::Display for ByDay {
    /// Writes the number, if any, and the weekday's code: `MO`, `2TU`, `-1FR`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(nth) = self.nth {
            write!(f, "{nth}")?;
        }
        f.write_str(&self.weekday.code())
    }
}

/// When a rule stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// Only with the calendar.
    Never,
    /// After this many occurrences.
    Count(u32),
    /// After this day, which may itself occur.
    Until(Date),
}

/// A description of days that repeat. An empty list restricts nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    /// The length of a period.
    pub frequency: Frequency,
    /// 1 uses every period, 2 every second one, and so on. Never 0.
    pub interval: u32,
    /// The months allowed, from 1 to 12.
    pub months: Vec<u32>,
    /// The days of the month allowed: 1 is the first and -1 the last.
    pub month_days: Vec<i32>,
    /// The weekdays allowed.
    pub days: Vec<ByDay>,
    /// Which of a period's allowed days to keep: 1 is the first and -1 the last.
    pub positions: Vec<i32>,
    /// When the rule stops.
    pub end: End,
}

impl Rule {
    /// Makes a rule with interval 1, empty lists and no end.
    pub fn new(frequency: Frequency) -> Rule {
        Rule {
            frequency,
            interval: 1,
            months: Vec::new(),
            month_days: Vec::new(),
            days: Vec::new(),
            positions: Vec::new(),
            end: End::Never,
        }
    }

    /// Returns the [`Occurrences`] of this rule when it begins on `start`.
    pub fn occurrences(&self, start: Date) -> Occurrences {
        Occurrences::new(self, start)
    }
}

/// Writes `;KEY=` and the items with commas between them, or nothing for no items.
fn write_list<T: fmt::Display>(f: &mut fmt::Formatter<'_>, key: &str, items: &[T]) -> fmt::Result {
    if items.is_empty() {
        return Ok(());
    }
    let texts: Vec<String> = items.iter().map(T::to_string).collect();
    write!(f, ";{key}={}", texts.join(","))
}

impl fmt::Display for Rule {
    /// Writes `KEY=VALUE` parts joined by `;`, in the order `FREQ`, `INTERVAL`,
    /// `BYMONTH`, `BYMONTHDAY`, `BYDAY`, `BYSETPOS` (the positions), and `COUNT` or
    /// `UNTIL`. Lists keep their order and are joined by commas. An interval of 1,
    /// empty lists and [`End::Never`] are left out.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FREQ={}", self.frequency.keyword())?;
        if self.interval != 1 {
            write!(f, ";INTERVAL={}", self.interval)?;
        }
        write_list(f, "BYMONTH", &self.months)?;
        write_list(f, "BYMONTHDAY", &self.month_days)?;
        write_list(f, "BYDAY", &self.days)?;
        write_list(f, "BYSETPOS", &self.positions)?;
        match self.end {
            End::Never => Ok(()),
            End::Count(count) => write!(f, ";COUNT={count}"),
            End::Until(date) => write!(f, ";UNTIL={date}"),
        }
    }
}
