//! The days of the week.

/// A day of the week. Weeks run from Monday to Sunday.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

impl Weekday {
    /// All days, Monday first.
    pub const ALL: [Weekday; 7] = [
        Weekday::Monday,
        Weekday::Tuesday,
        Weekday::Wednesday,
        Weekday::Thursday,
        Weekday::Friday,
        Weekday::Saturday,
        Weekday::Sunday,
    ];

    /// Returns the position in the week: 0 for Monday, 6 for Sunday.
    pub fn index(self) -> u32 {
        self as u32
    }

    /// Returns the day that lies `offset` days after a Monday. The offset may be
    /// negative or longer than a week.
    pub fn from_offset(offset: i64) -> Weekday {
        Weekday::ALL[offset.rem_euclid(7) as usize]
    }

    /// Returns how many days pass until it is next `other`, from 0 to 6.
    pub fn days_until(self, other: Weekday) -> u32 {
        (other.index() + 7 - self.index()) % 7
    }

    /// Returns the English name with a capital first letter, such as `Monday`.
    pub fn name(self) -> &'static str {
        match self {
            Weekday::Monday => "Monday",
            Weekday::Tuesday => "Tuesday",
            Weekday::Wednesday => "Wednesday",
            Weekday::Thursday => "Thursday",
            Weekday::Friday => "Friday",
            Weekday::Saturday => "Saturday",
            Weekday::Sunday => "Sunday",
        }
    }

    /// Returns the first two letters of the name in upper case, such as `MO`.
    pub fn code(self) -> String {
        self.name()[..2].to_ascii_uppercase()
    }

    /// Returns the day with exactly this [`code`](Weekday::code), if there is one.
    pub fn from_code(code: &str) -> Option<Weekday> {
        Weekday::ALL.into_iter().find(|day| day.code() == code)
    }
}
