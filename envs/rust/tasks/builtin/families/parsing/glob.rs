//! # Match a pattern
//! In a pattern, {ANY} matches any run of characters, even an empty one; {ONE} matches one character;
//! `[abc]` matches one of those listed, and `[!abc]` one that isn't. Anything else matches itself. Brackets
//! are always closed, and all text is ASCII. Return the names that match as a whole. A pattern may hold
//! many {ANY}, so plain backtracking is too slow.
//@ expert train
//@ broken: enum Part<'a> ~> enum Part
//@ wrong: next[end] = reached[end] || (end > 0 && next[end - 1]) ~> next[end] = end > 0 && (reached[end - 1] || next[end - 1])
//@ size: A pattern may hold many {ANY}

const ANY: char = '*'; // or '%'
const ONE: char = '?'; // or '_'

enum Part<'a> {
    Any,
    Among(&'a str),
    Except(&'a str),
}

fn parts(mut pattern: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while let Some(first) = pattern.chars().next() {
        let length = if first == '[' { pattern.find(']').map_or(1, |end| end + 1) } else { 1 };
        let (part, rest) = pattern.split_at(length);
        parts.push(match first {
            ANY => Part::Any,
            ONE => Part::Except(""),
            '[' if part.starts_with("[!") => Part::Except(&part[2..length - 1]),
            '[' => Part::Among(&part[1..length - 1]),
            _ => Part::Among(part),
        });
        pattern = rest;
    }
    parts
}

fn fits(parts: &[Part], name: &[u8]) -> bool {
    // Which prefixes of the name the parts so far can match.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for part in parts {
        let mut next = vec![false; name.len() + 1];
        for end in 0..=name.len() {
            let listed = |letters: &str| letters.as_bytes().contains(&name[end - 1]);
            match part {
                Part::Any => next[end] = reached[end] || (end > 0 && next[end - 1]),
                Part::Among(letters) => next[end] = end > 0 && reached[end - 1] && listed(letters),
                Part::Except(letters) => next[end] = end > 0 && reached[end - 1] && !listed(letters),
            }
        }
        reached = next;
    }
    reached[name.len()]
}

pub fn matching<'a>(pattern: &str, names: &[&'a str]) -> Vec<&'a str> {
    let parts = parts(pattern);
    names.iter().copied().filter(|name| fits(&parts, name.as_bytes())).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    (
        g.picks(2..5, "a|b|S|S|S|Q|[ab]|[!a]")
            .concat()
            .replace('S', &ANY.to_string())
            .replace('Q', &ONE.to_string()),
        g.words(4..8, 1..5, "aabbc"),
    )
}

fn large(g: &mut Gen) -> impl Debug {
    (format!("{ANY}a").repeat(12) + "b", vec![g.text(40..41, "a"), "a".repeat(15) + "b"])
}
