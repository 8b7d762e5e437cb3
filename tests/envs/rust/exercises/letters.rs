use std::collections::{HashMap, HashSet};

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    Empty,
    NotALetter { at: usize, found: char },
}

pub fn counts(text: &str) -> Result<HashMap<char, usize>, Error> {
    let mut counts = HashMap::new();
    for (at, found) in text.char_indices() {
        if !found.is_alphabetic() {
            return Err(Error::NotALetter { at, found });
        }
        *counts.entry(found).or_default() += 1;
    }
    if counts.is_empty() { Err(Error::Empty) } else { Ok(counts) }
}

pub fn distinct(text: &str) -> HashSet<char> {
    text.chars().collect()
}

pub fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}
// ---- tests
use letters as l;
use std::collections::{HashMap, HashSet};

fn check(text: &str, expected: &[char]) {
    let expected: HashSet<char> = expected.iter().copied().collect();
    assert_eq!(l::distinct(text), expected);
}

#[test]
fn through_a_helper() {
    check("abracadabra", &['a', 'b', 'c', 'd', 'r']);
}

#[test]
fn a_map_in_any_order() -> Result<(), letters::Error> {
    assert_eq!(letters::counts("abcab")?, HashMap::<char, usize>::from([('c', 1), ('a', 2), ('b', 2)]));
    Ok(())
}

#[test]
fn errors() {
    assert_eq!(Err(l::Error::Empty), l::counts(""));
    assert_eq!(l::counts("a\n"), Err(l::Error::NotALetter { found: '\n', at: 1 }));
    assert!(matches!(l::counts("7"), Err(l::Error::NotALetter { .. })));
}

#[test]
fn a_table() {
    for (text, size) in [("", 0), ("aa", 1), ("xyz", 3)] {
        assert!(l::distinct(text).len() == size, "for {text}");
    }
}

#[test]
fn the_expected_value_decides_the_type() {
    assert_eq!(l::number("300"), Some(300u16));
    assert_eq!(l::distinct("q").len(), 1);
}
