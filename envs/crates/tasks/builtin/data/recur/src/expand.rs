//! Turning a rule into dates.

use std::collections::VecDeque;

use crate::period::Period;
use crate::{days_in_month, ByDay, Date, End, Frequency, Rule};

/// Returns the rule with the gaps filled that `start` decides.
///
/// Only a rule with neither `month_days` nor `days` has gaps. A weekly one gets
/// the weekday of `start`, and a monthly or yearly one its day of the month. A
/// yearly one that has no `months` either also gets its month.
fn with_defaults(rule: &Rule, start: Date) -> Rule {
    let mut rule = rule.clone();
    if !rule.month_days.is_empty() || !rule.days.is_empty() {
        return rule;
    }
    match rule.frequency {
        Frequency::Daily => {}
        Frequency::Weekly => rule.days.push(ByDay {
            nth: None,
            weekday: start.weekday(),
        }),
        Frequency::Monthly | Frequency::Yearly => rule.month_days.push(start.day() as i32),
    }
    if rule.frequency == Frequency::Yearly && rule.months.is_empty() {
        rule.months.push(start.month());
    }
    rule
}

/// Tells whether `position` names the item at `index` (from 0) among `len` items.
/// Position 1 is the first item and -1 the last.
fn is_at(position: i32, index: usize, len: usize) -> bool {
    if position > 0 {
        position as usize == index + 1
    } else {
        position.unsigned_abs() as usize + index == len
    }
}

/// Tells whether `date` is the weekday that `by` asks for. Instances are counted
/// within the year for a yearly rule without `months`, and otherwise within the
/// month.
fn matches_weekday(rule: &Rule, by: ByDay, date: Date) -> bool {
    if by.weekday != date.weekday() {
        return false;
    }
    let scope = if rule.frequency == Frequency::Yearly && rule.months.is_empty() {
        Frequency::Yearly
    } else {
        Frequency::Monthly
    };
    match by.nth {
        Some(nth) => Period::containing(scope, date).is_nth_weekday(date, nth),
        None => true,
    }
}

/// Tells whether `date` matches some item of each of the rule's `months`,
/// `month_days` and `days` that is not empty.
fn allows(rule: &Rule, date: Date) -> bool {
    if !rule.months.is_empty() && !rule.months.contains(&date.month()) {
        return false;
    }
    let index = date.day() as usize - 1;
    let len = days_in_month(date.year(), date.month()) as usize;
    if !rule.month_days.is_empty() && !rule.month_days.iter().any(|&day| is_at(day, index, len)) {
        return false;
    }
    rule.days.is_empty() || rule.days.iter().any(|&by| matches_weekday(rule, by, date))
}

/// Returns the period's days that the rule allows, in order and each once. If the
/// rule has `positions`, only the allowed days at those positions are kept.
fn select(rule: &Rule, period: Period) -> Vec<Date> {
    let mut allowed = period.days();
    allowed.retain(|&date| allows(rule, date));
    if rule.positions.is_empty() {
        return allowed;
    }
    let len = allowed.len();
    (0..len)
        .filter(|&index| rule.positions.iter().any(|&at| is_at(at, index, len)))
        .map(|index| allowed[index])
        .collect()
}

/// The dates of a rule, in ascending order.
///
/// The rule visits the period that contains the start, and every `interval`-th
/// period after it. Days are selected from the whole of each period; those before
/// the start are then dropped and do not count towards [`End::Count`]. The start
/// itself occurs only if the rule selects it.
#[derive(Debug, Clone)]
pub struct Occurrences {
    /// The rule, with its gaps filled.
    rule: Rule,
    start: Date,
    /// The next period to visit, if any is left.
    period: Option<Period>,
    /// Selected days that have not been returned yet.
    pending: VecDeque<Date>,
    /// How many dates have been returned.
    returned: u32,
}

impl Occurrences {
    /// Prepares to list the dates of `rule`, with its gaps filled from `start`.
    pub(crate) fn new(rule: &Rule, start: Date) -> Occurrences {
        Occurrences {
            rule: with_defaults(rule, start),
            start,
            period: Some(Period::containing(rule.frequency, start)),
            pending: VecDeque::new(),
            returned: 0,
        }
    }

    /// Tells whether the rule has ended for `date`: its count of dates has been
    /// returned, or `date` is later than its last day.
    fn has_ended(&self, date: Date) -> bool {
        match self.rule.end {
            End::Never => false,
            End::Count(count) => self.returned >= count,
            End::Until(last) => date > last,
        }
    }
}

impl Iterator for Occurrences {
    type Item = Date;

    /// Returns the next date, or `None` once the rule or the calendar has ended.
    /// Visits no period that begins after the rule's end.
    fn next(&mut self) -> Option<Date> {
        while self.pending.is_empty() {
            let period = self.period.filter(|period| !self.has_ended(period.first))?;
            self.pending = select(&self.rule, period)
                .into_iter()
                .filter(|&date| date >= self.start)
                .collect();
            self.period = period.advance(self.rule.frequency, self.rule.interval);
        }
        let date = self
            .pending
            .pop_front()
            .filter(|&date| !self.has_ended(date))?;
        self.returned += 1;
        Some(date)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_positions_count_from_the_front() {
        assert_eq!(
            [0, 1, 2].map(|index| is_at(2, index, 3)),
            [false, true, false]
        );
    }

    #[test]
    fn negative_positions_count_from_the_back() {
        assert_eq!(
            [-1, -3, -4].map(|position| is_at(position, 0, 3)),
            [false, true, false]
        );
    }
}
