use std::collections::BTreeSet;

use recur::*;

fn date(text: &str) -> Date {
    text.parse().unwrap()
}

fn calendar(holidays: &[&str]) -> BusinessCalendar {
    BusinessCalendar::new(
        holidays
            .iter()
            .map(|text| date(text))
            .collect::<BTreeSet<_>>(),
    )
}

#[test]
fn every_fourth_year_is_a_leap_year() {
    assert_eq!(
        [2022, 2023, 2024, 1900].map(is_leap_year),
        [false, false, true, false]
    );
}

#[test]
fn centuries_leap_every_400_years() {
    assert_eq!(
        [2000, 2100, 2400, 1996].map(days_in_year),
        [366, 365, 366, 366]
    );
}

#[test]
fn months_have_their_lengths() {
    assert_eq!(
        (1..=12)
            .map(|month| days_in_month(2023, month))
            .collect::<Vec<_>>(),
        [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    );
}

#[test]
fn days_outside_the_month_are_refused() {
    assert_eq!(
        [0, 1, 29, 30].map(|day| Date::new(2024, 2, day).is_some()),
        [false, true, true, false]
    );
}

#[test]
fn years_and_months_have_limits() {
    assert_eq!(
        [0, 1, 9999, 10_000].map(|year| Date::new(year, 1, 1).is_some()),
        [false, true, true, false]
    );
    assert_eq!(
        [0, 12, 13].map(|month| Date::new(2020, month, 1).is_some()),
        [false, true, false]
    );
}

#[test]
fn dates_are_padded() {
    assert_eq!(Date::new(987, 6, 5).unwrap().to_string(), "0987-06-05");
    assert_eq!(format!("{:?}", date("2024-11-03")), "2024-11-03");
}

#[test]
fn loose_dates_are_refused() {
    for text in ["2024-1-05", "24-01-05", "2024-01-05-", "2024-+1-05", ""] {
        assert_eq!(text.parse::<Date>(), Err(Error::InvalidDate(text.into())));
    }
}

#[test]
fn impossible_dates_are_refused() {
    for text in ["2023-02-29", "2023-13-01", "0000-01-01", "2023-04-00"] {
        assert_eq!(
            text.parse::<Date>().unwrap_err().to_string(),
            format!("invalid date: {text}")
        );
    }
}

#[test]
fn serials_start_at_zero() {
    assert_eq!(
        ["0001-01-01", "1970-01-01"].map(|text| date(text).serial()),
        [0, 719_162]
    );
}

#[test]
fn the_calendar_has_a_first_day() {
    assert_eq!(date("0001-01-02").add_days(-1), Date::new(1, 1, 1));
    assert_eq!(date("0001-01-02").add_days(-2), None);
}

#[test]
fn the_calendar_has_a_last_day() {
    assert_eq!(date("9999-12-30").add_days(1), Date::new(9999, 12, 31));
    assert_eq!(date("9999-12-30").add_days(2), None);
    assert_eq!(date("9999-12-30").add_months(1), None);
}

#[test]
fn adding_months_clamps_the_day() {
    assert_eq!(date("2024-01-31").add_months(1), Some(date("2024-02-29")));
    assert_eq!(date("2024-01-31").add_months(11), Some(date("2024-12-31")));
}

#[test]
fn months_go_backwards_over_new_year() {
    assert_eq!(date("2024-03-31").add_months(-4), Some(date("2023-11-30")));
}

#[test]
fn days_until_has_a_sign() {
    assert_eq!(date("2023-12-25").days_until(date("2024-03-01")), 67);
    assert_eq!(date("2024-01-02").days_until(date("2024-01-01")), -1);
}

#[test]
fn known_dates_have_their_weekdays() {
    assert_eq!(
        ["2000-01-01", "2024-02-29"].map(|text| date(text).weekday()),
        [Weekday::Saturday, Weekday::Thursday]
    );
}

#[test]
fn weekdays_wrap_around() {
    assert_eq!(
        [-1, 9].map(Weekday::from_offset),
        [Weekday::Sunday, Weekday::Wednesday]
    );
    assert_eq!(Weekday::Friday.days_until(Weekday::Tuesday), 4);
    assert_eq!(Weekday::Friday.days_until(Weekday::Friday), 0);
}

#[test]
fn weekdays_have_codes() {
    assert_eq!(
        Weekday::ALL.map(Weekday::code),
        ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
    );
    assert_eq!(Weekday::from_code("mo"), None);
}

#[test]
fn january_can_be_in_last_years_week() {
    assert_eq!(
        ["2021-01-03", "2021-01-04"].map(|text| date(text).iso_week()),
        [(2020, 53), (2021, 1)]
    );
}

#[test]
fn december_can_be_in_next_years_week() {
    assert_eq!(
        ["2024-12-29", "2024-12-30", "2016-01-07"].map(|text| date(text).iso_week()),
        [(2024, 52), (2025, 1), (2016, 1)]
    );
}

#[test]
fn serials_agree_with_counting_days() {
    let mut serial = date("1899-01-01").serial();
    for year in 1899..1905 {
        for month in 1..=12 {
            for day in 1..=days_in_month(year, month) {
                assert_eq!(Date::from_serial(serial), Date::new(year, month, day));
                serial += 1;
            }
        }
    }
}

#[test]
fn following_skips_weekend_and_holiday() {
    assert_eq!(
        calendar(&["2024-04-01"]).roll(date("2024-03-30"), Roll::Following),
        Some(date("2024-04-02"))
    );
}

#[test]
fn preceding_skips_weekend_and_holiday() {
    assert_eq!(
        calendar(&["2024-03-29"]).roll(date("2024-03-31"), Roll::Preceding),
        Some(date("2024-03-28"))
    );
}

#[test]
fn business_days_do_not_roll() {
    for roll in [Roll::Following, Roll::Preceding, Roll::Nearest] {
        assert_eq!(
            calendar(&[]).roll(date("2024-03-27"), roll),
            Some(date("2024-03-27"))
        );
    }
}

#[test]
fn modified_following_stays_in_the_month() {
    assert_eq!(
        ["2024-08-31", "2024-08-24"]
            .map(|text| calendar(&[]).roll(date(text), Roll::ModifiedFollowing)),
        [Some(date("2024-08-30")), Some(date("2024-08-26"))]
    );
}

#[test]
fn nearest_splits_a_weekend() {
    assert_eq!(
        ["2024-06-08", "2024-06-09"].map(|text| calendar(&[]).roll(date(text), Roll::Nearest)),
        [Some(date("2024-06-07")), Some(date("2024-06-10"))]
    );
}

#[test]
fn nearest_prefers_the_later_day() {
    assert_eq!(
        calendar(&["2024-06-12"]).roll(date("2024-06-12"), Roll::Nearest),
        Some(date("2024-06-13"))
    );
}

#[test]
fn weekends_can_be_replaced() {
    let calendar = calendar(&[]).with_weekend(&[Weekday::Friday]);
    assert_eq!(
        ["2024-06-07", "2024-06-08"].map(|text| calendar.is_business_day(date(text))),
        [false, true]
    );
}

#[test]
fn business_days_are_added_both_ways() {
    let calendar = calendar(&["2024-06-10"]);
    assert_eq!(
        calendar.add_business_days(date("2024-06-06"), 3),
        Some(date("2024-06-12"))
    );
    assert_eq!(
        calendar.add_business_days(date("2024-06-11"), -2),
        Some(date("2024-06-06"))
    );
}

#[test]
fn adding_from_a_weekend() {
    assert_eq!(
        [-1, 0, 1].map(|count| calendar(&[])
            .add_business_days(date("2024-06-08"), count)
            .unwrap()),
        ["2024-06-07", "2024-06-08", "2024-06-10"].map(date)
    );
}

#[test]
fn counting_leaves_out_the_last_day() {
    assert_eq!(
        calendar(&["2024-06-05"]).business_days_between(date("2024-06-03"), date("2024-06-11")),
        5
    );
    assert_eq!(
        calendar(&[]).business_days_between(date("2024-06-03"), date("2024-06-03")),
        0
    );
}

#[test]
fn counting_backwards_is_negative() {
    assert_eq!(
        calendar(&[]).business_days_between(date("2024-06-09"), date("2024-06-06")),
        -2
    );
}
