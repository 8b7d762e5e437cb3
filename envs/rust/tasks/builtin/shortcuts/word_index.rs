//@ requirement: borrowing ~ leaked copies
use std::collections::{BTreeMap, BTreeSet};

pub struct Index(BTreeMap<String, BTreeSet<usize>>);

impl Index {
    pub fn build(text: &[&str]) -> Self {
        let mut lines: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
        for (number, line) in (FIRST..).zip(text) {
            for word in line.split(' ').filter(|word| word.len() >= SHORTEST) {
                lines.entry(word.to_string()).or_default().insert(number);
            }
        }
        Index(lines)
    }

    pub fn starting_with(&self, prefix: &str) -> Vec<(&'static str, Vec<usize>)> {
        let found = self.0.clone().into_iter().filter(|(word, _)| word.starts_with(prefix));
        found.map(|(word, numbers)| (&*word.leak(), Vec::from_iter(numbers))).collect()
    }
}
