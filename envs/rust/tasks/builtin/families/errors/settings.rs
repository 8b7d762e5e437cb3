//! # Read settings
//! Each entry is a key, {SIGN} and an `i64`. Skip empty entries. Stop at the first bad one: `NoSign` with
//! its index if it lacks the sign, else `BadNumber` with its index if what follows the first sign isn't a
//! number, else `Repeated` with the key if the key came before.
//@ normal train
//@ broken: SettingError::Repeated(key.to_string()) ~> SettingError::Repeated(key)
//@ wrong: .enumerate().filter(|(_, entry)| !entry.is_empty()) ~> .filter(|entry| !entry.is_empty()).enumerate()

use std::collections::BTreeMap;

const SIGN: char = '='; // or ':' or '~'

#[derive(Debug, PartialEq)]
pub enum SettingError {
    NoSign(usize),
    BadNumber(usize),
    Repeated(String),
}

pub fn read_settings(entries: &[&str]) -> Result<BTreeMap<String, i64>, SettingError> {
    let mut settings = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.is_empty()) {
        let (key, number) = entry.split_once(SIGN).ok_or(SettingError::NoSign(index))?;
        let number = number.parse().map_err(|_| SettingError::BadNumber(index))?;
        if settings.insert(key.to_string(), number).is_some() {
            return Err(SettingError::Repeated(key.to_string()));
        }
    }
    Ok(settings)
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(2..7, |g| match g.size(0..14) {
        0..4 => String::new(),
        4 => g.pick("a|b=1|c:2"),
        5 => format!("k{SIGN}1{SIGN}2"),
        _ => format!("{}{SIGN}{}", g.text(1..2, "abcdefgh"), g.int(-9..99)),
    })
}
