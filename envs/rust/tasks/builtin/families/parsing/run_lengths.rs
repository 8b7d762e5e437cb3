//! # Run lengths
//! Write each run of {SHORTEST} or more equal characters as its length, {SIGN} and the character. Leave
//! shorter runs as they are.
//@ normal train
//@ broken: text.chars().peekable() ~> text.chars()
//@ wrong: length >= SHORTEST ~> length > SHORTEST

const SHORTEST: usize = 2; // or 3 or 4
const SIGN: char = 'x'; // or '*'

pub fn encode(text: &str) -> String {
    let mut encoded = String::new();
    let mut rest = text.chars().peekable();
    while let Some(letter) = rest.next() {
        let mut length = 1;
        while rest.next_if_eq(&letter).is_some() {
            length += 1;
        }
        if length >= SHORTEST {
            encoded += &format!("{length}{SIGN}{letter}");
        } else {
            encoded += &letter.to_string().repeat(length);
        }
    }
    encoded
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(0..6, |g| g.pick("a|b|c|é").repeat(g.size(1..6))).concat()
}
