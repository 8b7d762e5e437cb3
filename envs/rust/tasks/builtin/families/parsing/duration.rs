//! # Parse a duration
//! A duration is one or more groups of digits, each followed by a unit: `m` (a minute), `h` (60 minutes),
//! `d` ({DAY} hours) or `w` ({WEEK} days). Return its minutes, or `None` for anything else.
//@ normal test
//@ broken: number.take()? ~> number.take()
//@ wrong: number.is_none() && !text.is_empty() ~> !text.is_empty()

const DAY: u32 = 8; // or 24 or 6
const WEEK: u32 = 5; // or 7

pub fn minutes(text: &str) -> Option<u32> {
    let mut total = 0;
    let mut number: Option<u32> = None;
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            number = Some(number.unwrap_or(0) * 10 + digit);
            continue;
        }
        let unit = match symbol {
            'm' => 1,
            'h' => 60,
            'd' => 60 * DAY,
            'w' => 60 * DAY * WEEK,
            _ => return None,
        };
        total += unit * number.take()?;
    }
    (number.is_none() && !text.is_empty()).then_some(total)
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(0..4, |g| format!("{}{}", g.int(0..30), g.pick("m|h|d|w|m|h|d|w|m|h|d|w|hm|x"))).concat()
        + &g.pick("|||||5")
}
