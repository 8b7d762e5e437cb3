//! # Copy only when needed
//! Replace each {TAB} by {WIDTH} spaces, and drop the spaces at the end. Return a borrowed `Cow` if the
//! text has no {TAB}, and an owned one otherwise.
//@ normal train
//@ broken: Cow::Owned(spaced.trim_end().to_string()) ~> Cow::Borrowed(spaced.trim_end())
//@ wrong: Cow::Borrowed(text.trim_end()) ~> Cow::Borrowed(text)
//@ requires borrowing: a text with no {TAB} must be borrowed, not copied

use std::borrow::Cow;

const TAB: char = '>'; // or '~'
const WIDTH: usize = 2; // or 3 or 4

pub fn expand(text: &str) -> Cow<'_, str> {
    if !text.contains(TAB) {
        return Cow::Borrowed(text.trim_end());
    }
    let spaced = text.replace(TAB, &" ".repeat(WIDTH));
    Cow::Owned(spaced.trim_end().to_string())
}

fn check(text: &str) -> (bool, String) {
    let result = expand(text);
    (matches!(result, std::borrow::Cow::Borrowed(_)), result.into_owned())
}

fn input(g: &mut Gen) -> impl Debug {
    g.text(1..8, "abcd >~") + &g.pick("| |  ")
}

fn probe_borrowing() -> bool {
    let (plain, padded) = (String::from("ab cd"), String::from("ab cd  "));
    borrows(&expand(&plain), &plain) && borrows(&expand(&padded), &padded)
}
