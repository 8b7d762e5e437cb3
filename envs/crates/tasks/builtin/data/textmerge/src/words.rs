//! Differences within lines, word by word.

use crate::diff;

/// The kinds of character that tokens are made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A Unicode letter or digit, or `_`.
    Word,
    /// Unicode whitespace.
    Space,
    /// Anything else.
    Symbol,
}

impl Kind {
    /// Returns the kind of a character.
    fn of(c: char) -> Kind {
        if c.is_alphanumeric() || c == '_' {
            Kind::Word
        } else if c.is_whitespace() {
            Kind::Space
        } else {
            Kind::Symbol
        }
    }
}

/// Splits a text into longest runs of word characters (letters, digits and `_`),
/// longest runs of whitespace, and single other characters.
pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let len = match Kind::of(first) {
            Kind::Symbol => first.len_utf8(),
            kind => rest.find(|c| Kind::of(c) != kind).unwrap_or(rest.len()),
        };
        let (token, after) = rest.split_at(len);
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// Shows the [`diff`] of two texts' [`tokens`] in one text. Kept tokens are written as
/// they are. Each change is `[-removed text-]` and then `{+added text+}`, leaving out
/// either part if it would be empty.
pub fn word_diff(old: &str, new: &str) -> String {
    let (old, new) = (tokens(old), tokens(new));
    let mut output = String::new();
    let mut at = 0;
    for change in diff(&old, &new) {
        output += &old[at..change.old.start].concat();
        at = change.old.end;
        if !change.old.is_empty() {
            output += &format!("[-{}-]", old[change.old].concat());
        }
        if !change.new.is_empty() {
            output += &format!("{{+{}+}}", new[change.new].concat());
        }
    }
    output + &old[at..].concat()
}
