//! # A cache of recent keys
//! The cache holds {CAPACITY} entries. Both `get` and `put` make a key the most recently used. When `put`
//! adds one entry too many, it evicts the least recently used and returns that key.
//@ hard train
//@ broken: K: PartialEq, V ~> K, V
//@ wrong: self.entries.push(entry); ~> self.entries.insert(0, entry);

const CAPACITY: usize = 2; // or 3 or 4

pub struct Cache<K, V> {
    entries: Vec<(K, V)>,
}

impl<K: PartialEq, V> Cache<K, V> {
    pub fn empty() -> Self {
        Cache { entries: Vec::new() }
    }

    fn remove(&mut self, key: &K) -> Option<(K, V)> {
        let index = self.entries.iter().position(|(held, _)| held == key)?;
        Some(self.entries.remove(index))
    }

    pub fn get(&mut self, key: &K) -> Option<&V> {
        let entry = self.remove(key)?;
        self.entries.push(entry);
        self.entries.last().map(|(_, value)| value)
    }

    pub fn put(&mut self, key: K, value: V) -> Option<K> {
        self.remove(&key);
        self.entries.push((key, value));
        (self.entries.len() > CAPACITY).then(|| self.entries.remove(0).0)
    }
}

fn check(steps: &[(i64, i64)]) -> Vec<Option<i64>> {
    let mut cache = Cache::empty();
    steps
        .iter()
        .map(|&(key, value)| if value == 0 { cache.get(&key).copied() } else { cache.put(key, value) })
        .collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(7..14, |g| (g.int(1..7), if g.one_in(3) { 0 } else { g.int(10..99) }))
}
