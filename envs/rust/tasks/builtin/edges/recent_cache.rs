//@ breaks "holds {CAPACITY} entries": > CAPACITY ~> >= CAPACITY
//@ breaks "Both `get` and `put`": self.remove(&key); ~> if let Some(held) = self.entries.iter_mut().find(|entry| entry.0 == key) { held.1 = value; return None; }
//@ breaks "evicts the least recently used": self.entries.remove(0).0 ~> self.entries.remove(1).0

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 30);
    g.list(count, |g| (g.int(-1..CAPACITY as i64 + 1), if g.one_in(3) { 0 } else { g.int(-9..99) }))
}
