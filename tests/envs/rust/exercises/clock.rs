use std::fmt;

#[derive(Debug, PartialEq)]
pub struct Clock(i32);

impl Clock {
    pub fn new(hours: i32, minutes: i32) -> Self {
        Clock((hours * 60 + minutes).rem_euclid(1440))
    }

    pub fn later(&self, minutes: i32) -> Self {
        Clock::new(0, self.0 + minutes)
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / 60, self.0 % 60)
    }
}
// ---- tests
//! An integration test, as Exercism lays them out.
#![allow(clippy::all)]
use wall_clock::*;

#[test]
fn shows_the_hour() {
    assert_eq!(Clock::new(8, 0).to_string(), "08:00");
}

#[test]
#[ignore]
fn wraps_at_midnight() {
    let output = Clock::new(23, 50).later(25).to_string();
    let expected = "00:15";
    assert_eq!(output, expected);
}

mod equality {
    use wall_clock::Clock;

    #[test]
    #[ignore = "later"]
    fn a_day_apart() {
        assert_eq!(Clock::new(34, 5), Clock::new(10, 5));
        assert_ne!(Clock::new(10, 6), Clock::new(10, 5), "{} differ", "minutes");
    }
}

#[test]
#[cfg(feature = "bonus")]
fn needs_a_feature() {
    assert!(Clock::from_str("1:00").is_ok());
}
