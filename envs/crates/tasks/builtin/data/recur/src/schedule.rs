//! Sets of dates made from several rules and exceptions.

use std::collections::BTreeSet;

use crate::{BusinessCalendar, Date, DaySet, End, Roll, Rule};

/// The dates of some rules and some single dates, less the excluded dates.
///
/// An exclusion always wins, whenever it was added. An excluded date still uses
/// up one of a rule's [`End::Count`].
#[derive(Debug, Clone, Default)]
pub struct Schedule {
    /// Each rule with its start.
    rules: Vec<(Rule, Date)>,
    added: BTreeSet<Date>,
    excluded: BTreeSet<Date>,
}

impl Schedule {
    /// Makes a schedule with no dates.
    pub fn new() -> Schedule {
        Schedule::default()
    }

    /// Adds the dates of a rule that begins on `start`.
    pub fn with_rule(mut self, rule: Rule, start: Date) -> Schedule {
        self.rules.push((rule, start));
        self
    }

    /// Adds one date.
    pub fn with_date(mut self, date: Date) -> Schedule {
        self.added.insert(date);
        self
    }

    /// Excludes one date.
    pub fn without_date(mut self, date: Date) -> Schedule {
        self.excluded.insert(date);
        self
    }

    /// Tells whether every rule has an end of its own. True if there are no rules.
    pub fn is_finite(&self) -> bool {
        self.rules.iter().all(|(rule, _)| rule.end != End::Never)
    }

    /// Returns the dates from `from` to `to`, both included, in order and each once.
    /// The result is empty if `to` is earlier than `from`.
    pub fn between(&self, from: Date, to: Date) -> Vec<Date> {
        let mut dates = self.added.clone();
        for (rule, start) in &self.rules {
            dates.extend(rule.occurrences(*start).take_while(|&date| date <= to));
        }
        dates
            .into_iter()
            .filter(|date| (from..=to).contains(date) && !self.excluded.contains(date))
            .collect()
    }

    /// Returns the first date strictly after `after`, if there is one.
    pub fn next_after(&self, after: Date) -> Option<Date> {
        let wanted = |date: &Date| *date > after && !self.excluded.contains(date);
        let single = self.added.iter().copied().find(wanted);
        self.rules
            .iter()
            .filter_map(|(rule, start)| rule.occurrences(*start).find(wanted))
            .chain(single)
            .min()
    }

    /// Rolls each date [`between`](Schedule::between) `from` and `to` onto a business
    /// day, which may lie outside that range. The result is in order and has each
    /// day once. Dates that cannot be rolled are dropped.
    pub fn rolled<H: DaySet>(
        &self,
        from: Date,
        to: Date,
        calendar: &BusinessCalendar<H>,
        roll: Roll,
    ) -> Vec<Date> {
        let dates: BTreeSet<Date> = self
            .between(from, to)
            .into_iter()
            .filter_map(|date| calendar.roll(date, roll))
            .collect();
        dates.into_iter().collect()
    }
}

impl DaySet for Schedule {
    /// Includes the dates of the schedule, so that it can serve as holidays.
    fn includes(&self, date: Date) -> bool {
        !self.between(date, date).is_empty()
    }
}
