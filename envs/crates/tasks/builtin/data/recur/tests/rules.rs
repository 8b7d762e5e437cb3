use recur::*;

fn date(text: &str) -> Date {
    text.parse().unwrap()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// The first `count` dates of a rule.
fn first(text: &str, start: &str, count: usize) -> Vec<String> {
    rule(text)
        .occurrences(date(start))
        .take(count)
        .map(|date| date.to_string())
        .collect()
}

fn error(text: &str) -> Error {
    text.parse::<Rule>().unwrap_err()
}

/// A small seeded generator, so that every run sees the same cases.
struct Rng(u64);

impl Rng {
    /// Returns a number in `0..bound`.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

#[test]
fn a_bare_rule_has_defaults() {
    assert_eq!(rule("FREQ=WEEKLY;"), Rule::new(Frequency::Weekly));
    assert_eq!(Rule::new(Frequency::Daily).to_string(), "FREQ=DAILY");
}

#[test]
fn parts_are_written_in_a_fixed_order() {
    assert_eq!(rule("COUNT=3;BYSETPOS=-1;BYDAY=FR,-2MO;BYMONTHDAY=9,-31;BYMONTH=12,1;INTERVAL=2;FREQ=YEARLY").to_string(), "FREQ=YEARLY;INTERVAL=2;BYMONTH=12,1;BYMONTHDAY=9,-31;BYDAY=FR,-2MO;BYSETPOS=-1;COUNT=3");
}

#[test]
fn an_interval_of_one_is_left_out() {
    assert_eq!(
        rule("UNTIL=2025-01-02;INTERVAL=1;FREQ=MONTHLY;BYDAY=+53SU;BYSETPOS=366").to_string(),
        "FREQ=MONTHLY;BYDAY=53SU;BYSETPOS=366;UNTIL=2025-01-02"
    );
}

#[test]
fn frequency_is_required() {
    assert_eq!(error(""), Error::MissingFrequency);
    assert_eq!(
        error("COUNT=1;UNTIL=2024-01-01").to_string(),
        "FREQ is required"
    );
}

#[test]
fn two_ends_conflict() {
    assert_eq!(
        error("FREQ=DAILY;COUNT=2;UNTIL=2024-01-01"),
        Error::ConflictingEnds
    );
}

#[test]
fn the_first_bad_part_is_reported() {
    assert_eq!(
        error("FREQ=DAILY;oops;X=1"),
        Error::MalformedPart("oops".into())
    );
    assert_eq!(error("X=1;oops"), Error::UnknownKey("X".into()));
    assert_eq!(
        error("COUNT=1;COUNT=2"),
        Error::DuplicateKey("COUNT".into())
    );
}

#[test]
fn rule_errors_have_messages() {
    assert_eq!(
        [
            "FREQ",
            "A=1",
            "FREQ=DAILY;FREQ=DAILY",
            "FREQ=daily",
            "UNTIL=2020-02-02;FREQ=WEEKLY;COUNT=9"
        ]
        .map(|text| error(text).to_string()),
        [
            "malformed part: FREQ",
            "unknown key: A",
            "duplicate key: FREQ",
            "invalid value for FREQ",
            "COUNT and UNTIL exclude each other"
        ]
    );
}

#[test]
fn zero_is_never_a_value() {
    for key in [
        "INTERVAL",
        "COUNT",
        "BYMONTH",
        "BYMONTHDAY",
        "BYSETPOS",
        "UNTIL",
    ] {
        assert_eq!(
            error(&format!("FREQ=DAILY;{key}=0")),
            Error::InvalidValue(key.into())
        );
    }
}

#[test]
fn values_past_their_limit_are_refused() {
    for (key, value) in [
        ("BYMONTH", "13"),
        ("BYMONTHDAY", "-32"),
        ("BYDAY", "54MO"),
        ("BYDAY", "MO,"),
        ("BYSETPOS", "367"),
    ] {
        assert_eq!(
            error(&format!("FREQ=DAILY;{key}={value}")),
            Error::InvalidValue(key.into())
        );
    }
}

#[test]
fn daily_rules_cross_a_leap_day() {
    assert_eq!(
        first("FREQ=DAILY;INTERVAL=2", "2024-02-27", 3),
        ["2024-02-27", "2024-02-29", "2024-03-02"]
    );
}

#[test]
fn weekly_rules_keep_the_weekday() {
    assert_eq!(
        first("FREQ=WEEKLY", "2023-12-24", 3),
        ["2023-12-24", "2023-12-31", "2024-01-07"]
    );
}

#[test]
fn weeks_are_counted_from_monday() {
    assert_eq!(
        first("FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,MO", "2024-01-03", 3),
        ["2024-01-07", "2024-01-15", "2024-01-21"]
    );
}

#[test]
fn monthly_rules_skip_short_months() {
    assert_eq!(
        first("FREQ=MONTHLY", "2024-01-31", 3),
        ["2024-01-31", "2024-03-31", "2024-05-31"]
    );
}

#[test]
fn yearly_rules_wait_for_a_leap_day() {
    assert_eq!(
        first("FREQ=YEARLY", "2024-02-29", 2),
        ["2024-02-29", "2028-02-29"]
    );
}

#[test]
fn yearly_rules_take_the_day_from_the_start() {
    assert_eq!(
        first("FREQ=YEARLY;INTERVAL=2;BYMONTH=9,3", "2024-05-10", 3),
        ["2024-09-10", "2026-03-10", "2026-09-10"]
    );
}

#[test]
fn month_days_count_from_either_end() {
    assert_eq!(
        first("FREQ=MONTHLY;BYMONTHDAY=-1,1", "2023-02-01", 3),
        ["2023-02-01", "2023-02-28", "2023-03-01"]
    );
}

#[test]
fn last_friday_of_the_month() {
    assert_eq!(
        first("FREQ=MONTHLY;BYDAY=-1FR", "2024-04-01", 3),
        ["2024-04-26", "2024-05-31", "2024-06-28"]
    );
}

#[test]
fn second_tuesday_of_each_quarter() {
    assert_eq!(
        first("FREQ=MONTHLY;INTERVAL=3;BYDAY=2TU", "2024-02-01", 3),
        ["2024-02-13", "2024-05-14", "2024-08-13"]
    );
}

#[test]
fn weekdays_are_counted_in_the_year() {
    assert_eq!(
        first("FREQ=YEARLY;BYDAY=10MO,-1SU", "2024-01-01", 3),
        ["2024-03-04", "2024-12-29", "2025-03-10"]
    );
}

#[test]
fn weekdays_are_counted_in_a_given_month() {
    assert_eq!(
        first("FREQ=YEARLY;BYMONTH=11;BYDAY=4TH", "2023-01-01", 2),
        ["2023-11-23", "2024-11-28"]
    );
}

#[test]
fn all_lists_must_match() {
    assert_eq!(
        first("FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13", "2024-01-01", 3),
        ["2024-09-13", "2024-12-13", "2025-06-13"]
    );
}

#[test]
fn last_working_day_of_the_month() {
    assert_eq!(
        first(
            "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
            "2024-03-01",
            2
        ),
        ["2024-03-29", "2024-04-30"]
    );
}

#[test]
fn positions_see_days_before_the_start() {
    assert_eq!(
        first(
            "FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2,-2,9",
            "2024-01-04",
            2
        ),
        ["2024-01-10", "2024-01-17"]
    );
}

#[test]
fn count_ends_in_the_middle_of_a_period() {
    assert_eq!(
        first("FREQ=WEEKLY;BYDAY=MO,TH;COUNT=2", "2024-01-02", 9),
        ["2024-01-04", "2024-01-08"]
    );
}

#[test]
fn until_includes_its_day() {
    assert_eq!(
        first("FREQ=DAILY;UNTIL=2024-01-02", "2024-01-01", 9),
        ["2024-01-01", "2024-01-02"]
    );
}

#[test]
fn until_ends_in_the_middle_of_a_period() {
    assert_eq!(
        first(
            "FREQ=MONTHLY;BYMONTHDAY=5,6,7;UNTIL=2024-01-06",
            "2024-01-01",
            9
        ),
        ["2024-01-05", "2024-01-06"]
    );
}

#[test]
fn rules_end_with_the_calendar() {
    assert_eq!(
        first("FREQ=WEEKLY;BYDAY=FR", "9999-12-20", 9),
        ["9999-12-24", "9999-12-31"]
    );
}

#[test]
fn weekly_rules_agree_with_a_day_by_day_model() {
    let mut rng = Rng(1);
    for _ in 0..40 {
        let start = date("2019-12-01").add_days(rng.below(500) as i64).unwrap();
        let interval = 1 + rng.below(3) as i64;
        let days = [Weekday::ALL[rng.below(7)], Weekday::ALL[rng.below(7)]];
        let text = format!(
            "FREQ=WEEKLY;INTERVAL={interval};BYDAY={},{};COUNT=4",
            days[0].code(),
            days[1].code()
        );
        let expected: Vec<String> = (0..120)
            .map(|offset| start.add_days(offset).unwrap())
            .filter(|day| {
                days.contains(&day.weekday())
                    && (day.serial() / 7 - start.serial() / 7) % interval == 0
            })
            .take(4)
            .map(|day| day.to_string())
            .collect();
        assert_eq!(
            first(&text, &start.to_string(), 9),
            expected,
            "{text} from {start}"
        );
    }
}

#[test]
fn schedules_merge_their_sources() {
    let schedule = Schedule::new()
        .with_rule(rule("FREQ=WEEKLY"), date("2024-01-01"))
        .with_rule(rule("FREQ=MONTHLY"), date("2024-01-15"))
        .with_date(date("2024-01-10"))
        .with_date(date("2024-03-01"));
    assert_eq!(
        schedule.between(date("2024-01-08"), date("2024-01-22")),
        ["2024-01-08", "2024-01-10", "2024-01-15", "2024-01-22"].map(date)
    );
}

#[test]
fn exclusions_win_and_use_up_the_count() {
    let schedule = Schedule::new()
        .without_date(date("2024-01-02"))
        .with_date(date("2024-01-02"))
        .with_rule(rule("FREQ=DAILY;COUNT=3"), date("2024-01-01"));
    assert_eq!(
        schedule.between(date("2024-01-01"), date("2024-02-01")),
        ["2024-01-01", "2024-01-03"].map(date)
    );
    assert!(schedule.is_finite());
}

#[test]
fn next_after_skips_exclusions() {
    let schedule = Schedule::new()
        .with_rule(rule("FREQ=WEEKLY"), date("2024-01-01"))
        .without_date(date("2024-01-08"));
    assert_eq!(
        schedule.next_after(date("2024-01-01")),
        Some(date("2024-01-15"))
    );
    assert!(!schedule.is_finite());
}

#[test]
fn next_after_takes_the_earliest_source() {
    let schedule = Schedule::new()
        .with_rule(rule("FREQ=DAILY;COUNT=1"), date("2024-05-09"))
        .with_date(date("2024-05-03"));
    assert_eq!(
        ["2024-05-01", "2024-05-03", "2024-05-09"].map(|text| schedule.next_after(date(text))),
        [Some(date("2024-05-03")), Some(date("2024-05-09")), None]
    );
}

#[test]
fn rolled_dates_are_merged() {
    let schedule = Schedule::new().with_rule(rule("FREQ=DAILY"), date("2024-06-01"));
    assert_eq!(
        schedule.rolled(
            date("2024-06-07"),
            date("2024-06-09"),
            &BusinessCalendar::new(Schedule::new()),
            Roll::Following
        ),
        ["2024-06-07", "2024-06-10"].map(date)
    );
}

#[test]
fn a_schedule_can_be_the_holidays() {
    let calendar =
        BusinessCalendar::new(Schedule::new().with_rule(rule("FREQ=YEARLY"), date("2023-05-31")));
    let payday = Schedule::new().with_rule(rule("FREQ=MONTHLY;BYMONTHDAY=-1"), date("2024-01-01"));
    assert_eq!(
        payday.rolled(
            date("2024-04-01"),
            date("2024-06-30"),
            &calendar,
            Roll::ModifiedFollowing
        ),
        ["2024-04-30", "2024-05-30", "2024-06-28"].map(date)
    );
}

#[test]
fn small_ordinals() {
    assert_eq!(
        [1, 2, 3, 4, 10, 11, 13].map(ordinal),
        ["1st", "2nd", "3rd", "4th", "10th", "11th", "13th"]
    );
}

#[test]
fn large_ordinals() {
    assert_eq!(
        [21, 42, 103, 111, 112, 213].map(ordinal),
        ["21st", "42nd", "103rd", "111th", "112th", "213th"]
    );
}

#[test]
fn plain_rules_are_described() {
    assert_eq!(
        [
            "FREQ=DAILY;COUNT=1",
            "FREQ=WEEKLY;INTERVAL=2",
            "FREQ=YEARLY;COUNT=2"
        ]
        .map(|text| describe(&rule(text))),
        ["every day, once", "every 2 weeks", "every year, 2 times"]
    );
}

#[test]
fn weekdays_are_described() {
    assert_eq!(describe(&rule("FREQ=MONTHLY;BYDAY=MO,1WE,-2FR;BYSETPOS=-1;UNTIL=2030-01-01")), "every month on Monday, the 1st Wednesday and the 2nd last Friday, keeping the last, until 2030-01-01");
}

#[test]
fn months_and_days_are_described() {
    assert_eq!(describe(&rule("FREQ=YEARLY;INTERVAL=4;BYMONTH=1,12;BYMONTHDAY=22,-1;BYDAY=SU;BYSETPOS=1,-3")), "every 4 years in January and December on the 22nd and the last day on Sunday, keeping the 1st and the 3rd last");
}
