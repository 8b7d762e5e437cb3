//! # An index that borrows
//! `Index::build` records the line numbers, from {FIRST}, on which each space-separated word of at least
//! {SHORTEST} bytes occurs, each line once. `starting_with` gives the words with a prefix, in order, with
//! their lines. The words outlive the index.
//@ hard train
//@ broken: -> Vec<(&'a str, Vec<usize>)> ~> -> Vec<(&str, Vec<usize>)>
//@ wrong: numbers.last() != Some(&number) ~> numbers.first() != Some(&number)
//@ requires borrowing: the words must be borrowed from the text, not copied

use std::collections::BTreeMap;

const FIRST: usize = 1; // or 0
const SHORTEST: usize = 2; // or 3

pub struct Index<'a> {
    lines: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn build(text: &[&'a str]) -> Self {
        let mut lines: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (number, line) in (FIRST..).zip(text) {
            for word in line.split(' ').filter(|word| word.len() >= SHORTEST) {
                let numbers = lines.entry(word).or_default();
                if numbers.last() != Some(&number) {
                    numbers.push(number);
                }
            }
        }
        Index { lines }
    }

    pub fn starting_with(&self, prefix: &str) -> Vec<(&'a str, Vec<usize>)> {
        let found = self.lines.iter().filter(|(word, _)| word.starts_with(prefix));
        found.map(|(&word, numbers)| (word, numbers.clone())).collect()
    }
}

fn check<'a>(text: &[&'a str], prefix: &str) -> Vec<(&'a str, Vec<usize>)> {
    let index = Index::build(text);
    index.starting_with(prefix)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.list(2..5, |g| g.picks(2..6, "a|an|ant|ant|bee|be").join(" ")), g.pick("a|an|b|"))
}

fn probe_borrowing() -> bool {
    let line = String::from("antler bee ant");
    let lines = [line.as_str()];
    let found = Index::build(&lines).starting_with("a");
    found.iter().all(|(word, _)| borrows(word, &line))
}
