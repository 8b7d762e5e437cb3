//! Reading rules from text.
//!
//! | key | value |
//! |---|---|
//! | `FREQ` | `DAILY`, `WEEKLY`, `MONTHLY` or `YEARLY` |
//! | `INTERVAL`, `COUNT` | a whole number, 1 or more |
//! | `UNTIL` | a date as `YYYY-MM-DD` |
//! | `BYMONTH` | a list of numbers from 1 to 12 |
//! | `BYMONTHDAY` | a list of numbers from -31 to 31, but not 0 |
//! | `BYDAY` | a list of weekday codes, each after an optional number from -53 to 53, but not 0 |
//! | `BYSETPOS` | a list of numbers from -366 to 366, but not 0 |
//!
//! A list has one or more items with commas between them, and keeps its order.
//! Keys and values are in upper case and have no spaces.

use std::str::FromStr;

use crate::{ByDay, End, Error, Frequency, Rule, Weekday};

/// Reads a whole number from 1 to `max`.
fn positive(text: &str, max: u32) -> Option<u32> {
    text.parse()
        .ok()
        .filter(|number| (1..=max).contains(number))
}

/// Reads a whole number from `-max` to `max` that is not 0. It may have a sign.
fn signed(text: &str, max: u32) -> Option<i32> {
    let number: i32 = text.parse().ok()?;
    (number != 0 && number.unsigned_abs() <= max).then_some(number)
}

/// Reads each comma-separated item with `item`. Returns `None` if any is refused.
fn list<T>(text: &str, item: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    text.split(',').map(item).collect()
}

/// Reads one item of a `BYDAY` list, such as `MO` or `-1FR`.
fn by_day(text: &str) -> Option<ByDay> {
    let split = text.find(|c: char| c.is_ascii_alphabetic())?;
    let (number, code) = text.split_at(split);
    let nth = if number.is_empty() {
        None
    } else {
        Some(signed(number, 53)?)
    };
    Some(ByDay {
        nth,
        weekday: Weekday::from_code(code)?,
    })
}

/// Reads the value of `FREQ`.
fn frequency(text: &str) -> Option<Frequency> {
    [
        Frequency::Daily,
        Frequency::Weekly,
        Frequency::Monthly,
        Frequency::Yearly,
    ]
    .into_iter()
    .find(|frequency| frequency.keyword() == text)
}

/// Stores one part in the rule, replacing what was there. Fails with
/// [`Error::UnknownKey`] or [`Error::InvalidValue`], which both carry the key.
fn set_part(rule: &mut Rule, key: &str, value: &str) -> Result<(), Error> {
    let invalid = || Error::InvalidValue(key.to_string());
    match key {
        "FREQ" => rule.frequency = frequency(value).ok_or_else(invalid)?,
        "INTERVAL" => rule.interval = positive(value, u32::MAX).ok_or_else(invalid)?,
        "COUNT" => rule.end = End::Count(positive(value, u32::MAX).ok_or_else(invalid)?),
        "UNTIL" => rule.end = End::Until(value.parse().map_err(|_| invalid())?),
        "BYMONTH" => rule.months = list(value, |item| positive(item, 12)).ok_or_else(invalid)?,
        "BYMONTHDAY" => {
            rule.month_days = list(value, |item| signed(item, 31)).ok_or_else(invalid)?
        }
        "BYDAY" => rule.days = list(value, by_day).ok_or_else(invalid)?,
        "BYSETPOS" => rule.positions = list(value, |item| signed(item, 366)).ok_or_else(invalid)?,
        _ => return Err(Error::UnknownKey(key.to_string())),
    }
    Ok(())
}

impl FromStr for Rule {
    type Err = Error;

    /// Reads `KEY=VALUE` parts, in any order, with `;` between them. Empty parts are
    /// skipped, and what is not given is as in [`Rule::new`].
    ///
    /// The first bad part decides the error: [`Error::MalformedPart`],
    /// [`Error::DuplicateKey`], [`Error::UnknownKey`] or [`Error::InvalidValue`].
    /// If all parts are good, [`Error::MissingFrequency`] is checked, and then
    /// [`Error::ConflictingEnds`].
    fn from_str(text: &str) -> Result<Rule, Error> {
        let mut rule = Rule::new(Frequency::Daily);
        let mut seen = Vec::new();
        for part in text.split(';').filter(|part| !part.is_empty()) {
            let (key, value) = part
                .split_once('=')
                .ok_or_else(|| Error::MalformedPart(part.to_string()))?;
            if seen.contains(&key) {
                return Err(Error::DuplicateKey(key.to_string()));
            }
            set_part(&mut rule, key, value)?;
            seen.push(key);
        }
        if !seen.contains(&"FREQ") {
            return Err(Error::MissingFrequency);
        }
        if seen.contains(&"COUNT") && seen.contains(&"UNTIL") {
            return Err(Error::ConflictingEnds);
        }
        Ok(rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_numbers_include_both_limits() {
        assert_eq!(
            ["-6", "-5", "0", "5", "6"].map(|text| signed(text, 5)),
            [None, Some(-5), None, Some(5), None]
        );
    }

    #[test]
    fn one_bad_item_spoils_a_list() {
        assert_eq!(list("3,1", |item| positive(item, 3)), Some(vec![3, 1]));
        assert_eq!(list("3,4", |item| positive(item, 3)), None);
    }
}
