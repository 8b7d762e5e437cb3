//@ requirement: tree ~ a map of whole words
#[derive(Default)]
pub struct Trie(std::collections::BTreeMap<String, i64>);

impl Trie {
    pub fn add(&mut self, word: &str, weight: i64) {
        *self.0.entry(word.to_string()).or_default() += weight;
    }

    pub fn complete(&self, prefix: &str) -> Vec<String> {
        let mut found =
            Vec::from_iter(self.0.iter().filter(|(w, &total)| w.starts_with(prefix) && total > 0));
        found.sort_by_key(|&(_, total)| -total);
        found.into_iter().take(BEST).map(|(word, _)| word.clone()).collect()
    }

    pub fn prune(&mut self, prefix: &str) -> usize {
        let before = self.0.len();
        self.0.retain(|word, _| !word.starts_with(prefix));
        before - self.0.len()
    }
}

//@ requirement: any order ~ a pruned branch stays closed
// total: Option<i64>, ~> total: Option<i64>, is_closed: bool, ;; found.len() ~> self.reach(prefix).is_closed = true; found.len() ;; node = node.children.entry(letter).or_default(); ~> if !node.is_closed { node = node.children.entry(letter).or_default(); }
