//! Rules in English.

use crate::{ByDay, End, Frequency, Rule};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Writes a number with its English suffix: `1st`, `2nd`, `3rd`, `4th`, `11th`,
/// `21st`, `112th`.
pub fn ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// Names a position: `the 2nd` for 2, `the last` for -1, `the 3rd last` for -3.
fn position(nth: i32) -> String {
    match nth {
        -1 => "the last".to_string(),
        _ if nth < 0 => format!("the {} last", ordinal(nth.unsigned_abs())),
        _ => format!("the {}", ordinal(nth.unsigned_abs())),
    }
}

/// Names a weekday, after its position if it has one: `Monday`, `the last Friday`.
fn weekday(by: ByDay) -> String {
    match by.nth {
        Some(nth) => format!("{} {}", position(nth), by.weekday.name()),
        None => by.weekday.name().to_string(),
    }
}

/// Names each item and joins the names as `a`, `a and b` or `a, b and c`. Returns
/// `None` if there are no items.
fn join<T: Copy>(items: &[T], name: impl Fn(T) -> String) -> Option<String> {
    let mut names: Vec<String> = items.iter().map(|&item| name(item)).collect();
    let last = names.pop()?;
    if names.is_empty() {
        return Some(last);
    }
    Some(format!("{} and {last}", names.join(", ")))
}

/// Describes a rule by these pieces in order, leaving out those of empty lists:
///
/// 1. `every day` (or `week`, `month`, `year`), or with an interval `every 3 days`;
/// 2. the months, as in ` in March and June`;
/// 3. the days of the month, as in ` on the 1st and the last day`;
/// 4. the weekdays, as in ` on Monday, Tuesday and the 2nd last Friday`;
/// 5. the positions, as in `, keeping the 1st and the last`;
/// 6. `, once`, `, 5 times` or `, until 2024-05-01`, if the rule has an end.
pub fn describe(rule: &Rule) -> String {
    let unit = match rule.frequency {
        Frequency::Daily => "day",
        Frequency::Weekly => "week",
        Frequency::Monthly => "month",
        Frequency::Yearly => "year",
    };
    let mut text = match rule.interval {
        1 => format!("every {unit}"),
        interval => format!("every {interval} {unit}s"),
    };
    if let Some(months) = join(&rule.months, |month| MONTHS[month as usize - 1].to_string()) {
        text += &format!(" in {months}");
    }
    if let Some(days) = join(&rule.month_days, position) {
        text += &format!(" on {days} day");
    }
    if let Some(days) = join(&rule.days, weekday) {
        text += &format!(" on {days}");
    }
    if let Some(positions) = join(&rule.positions, position) {
        text += &format!(", keeping {positions}");
    }
    match rule.end {
        End::Never => text,
        End::Count(1) => format!("{text}, once"),
        End::Count(count) => format!("{text}, {count} times"),
        End::Until(date) => format!("{text}, until {date}"),
    }
}
