//! # Frequent words
//! Return the words that occur at least {LEAST} times, each with its count: the most frequent first, and in
//! alphabetical order among equals. Return at most {MOST}. There may be thousands of words.
//@ normal train
//@ broken: *counts.entry(word) ~> counts.entry(word)
//@ wrong: a.0.cmp(b.0) ~> b.0.cmp(a.0)
//@ size: There may be thousands of words

use std::collections::HashMap;

const LEAST: usize = 2; // or 1 or 3
const MOST: usize = 3; // or 2 or 4

pub fn frequent_words<'a>(words: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for &word in words {
        *counts.entry(word).or_default() += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= LEAST).collect();
    ranked.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    ranked.truncate(MOST);
    ranked
}

fn input(g: &mut Gen) -> impl Debug {
    g.picks(7..16, "ox|ant|bee|cat|elk")
}

fn large(g: &mut Gen) -> impl Debug {
    let mut words = g.words(14000..14001, 3..4, "abcdefghijklmnopqrstuvwxyz");
    words.extend(g.picks(300..301, "the"));
    words
}
