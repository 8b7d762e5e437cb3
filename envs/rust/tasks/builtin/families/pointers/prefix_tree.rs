//! # A prefix tree
//! `add` adds a weight to a word's total, which starts at 0. `complete` gives the {BEST} words with a
//! prefix that have the highest positive totals, highest first, and alphabetically among equals. `prune`
//! forgets every word with a prefix and says how many there were.
//@ expert test
//@ broken: node = node.children.entry(letter).or_default(); ~> node = &mut node.children[&letter];
//@ wrong: Some(node.total.unwrap_or(0) + weight) ~> Some(weight)
//@ requires tree: the words must be kept in a prefix tree, and not each as a whole
//@ requires any_order: `add`, `complete` and `prune` must work when called in any order

use std::collections::BTreeMap;

const BEST: usize = 2; // or 3 or 4

#[derive(Default)]
pub struct Trie {
    total: Option<i64>,
    children: BTreeMap<char, Trie>,
}

impl Trie {
    fn reach(&mut self, word: &str) -> &mut Trie {
        let mut node = self;
        for letter in word.chars() {
            node = node.children.entry(letter).or_default();
        }
        node
    }

    fn gather(&self, word: &mut String, found: &mut Vec<(i64, String)>) {
        if let Some(total) = self.total {
            found.push((-total, word.clone()));
        }
        for (&letter, child) in &self.children {
            word.push(letter);
            child.gather(word, found);
            word.pop();
        }
    }

    pub fn add(&mut self, word: &str, weight: i64) {
        let node = self.reach(word);
        node.total = Some(node.total.unwrap_or(0) + weight);
    }

    pub fn complete(&self, prefix: &str) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(node) = prefix.chars().try_fold(self, |node, letter| node.children.get(&letter)) {
            node.gather(&mut prefix.to_string(), &mut found);
        }
        found.sort_unstable();
        found.into_iter().filter(|entry| entry.0 < 0).take(BEST).map(|entry| entry.1).collect()
    }

    pub fn prune(&mut self, prefix: &str) -> usize {
        let mut found = Vec::new();
        std::mem::take(self.reach(prefix)).gather(&mut String::new(), &mut found);
        found.len()
    }
}

fn check(words: &[(&str, i64)], pruned: &str, prefix: &str) -> (usize, Vec<String>) {
    let mut trie = Trie::default();
    words.iter().for_each(|&(word, weight)| trie.add(word, weight));
    (trie.prune(pruned), trie.complete(prefix))
}

fn input(g: &mut Gen) -> impl Debug {
    (g.list(6..12, |g| (g.text(1..4, "ab"), g.int(-2..7))), g.text(2..4, "ab"), g.text(0..2, "ab"))
}

fn probe_tree() -> bool {
    const LONG: usize = 256;
    // The bytes that so many words take, if they differ only after a prefix of this length.
    let measure = |words: usize, prefix: usize| {
        let (heap, mut trie) = (Heap::watch(), Trie::default());
        for number in 0..words {
            let ending = format!("{number:04b}").replace('0', "a").replace('1', "b");
            trie.add(&("a".repeat(prefix) + &ending), 1);
        }
        heap.bytes()
    };
    // Either each letter has a node, or the tree is compressed and stores the shared prefix once.
    measure(1, LONG) >= measure(1, 0) + 12 * LONG || measure(16, LONG) < measure(16, 0) + 8 * LONG
}

fn probe_any_order() -> bool {
    let mut trie = Trie::default();
    trie.add("ab", 5);
    trie.add("b", 2);
    let first = (trie.complete(""), trie.prune("a"), trie.prune("a"));
    trie.add("ab", 1);
    trie.add("a", 3);
    first == (vec!["ab".into(), "b".into()], 1, 0) && trie.complete("a") == ["a", "ab"]
}
