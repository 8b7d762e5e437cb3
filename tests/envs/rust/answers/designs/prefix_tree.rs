//@ one table of edges
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Trie {
    edges: BTreeMap<(usize, char), usize>,
    totals: BTreeMap<usize, i64>,
}

impl Trie {
    fn gather(&self, prefix: &str) -> Vec<(usize, String)> {
        let start = prefix.chars().try_fold(0, |node, letter| self.edges.get(&(node, letter)).copied());
        let (mut open, mut found) = (Vec::from_iter(start.map(|node| (node, prefix.to_string()))), Vec::new());
        while let Some((node, word)) = open.pop() {
            let edges = self.edges.range((node, '\0')..(node + 1, '\0'));
            open.extend(edges.map(|(&(_, letter), &child)| (child, format!("{word}{letter}"))));
            found.push((node, word));
        }
        found
    }

    pub fn add(&mut self, word: &str, weight: i64) {
        let mut node = 0;
        for letter in word.chars() {
            let new = self.edges.len() + 1;
            node = *self.edges.entry((node, letter)).or_insert(new);
        }
        *self.totals.entry(node).or_default() += weight;
    }

    pub fn complete(&self, prefix: &str) -> Vec<String> {
        let rank = |(node, word)| Some((-self.totals.get(&node).filter(|&&total| total > 0)?, word));
        let mut found: Vec<_> = self.gather(prefix).into_iter().filter_map(rank).collect();
        found.sort();
        found.into_iter().take(BEST).map(|(_, word)| word).collect()
    }

    pub fn prune(&mut self, prefix: &str) -> usize {
        self.gather(prefix).iter().filter_map(|(node, _)| self.totals.remove(node)).count()
    }
}
