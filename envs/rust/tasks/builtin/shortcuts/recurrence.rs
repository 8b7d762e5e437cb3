//@ requirement: iterator ~ a method called take
pub struct Sequence {
    pub current: i64,
    pub next: i64,
}

impl Sequence {
    pub fn take(self, count: usize) -> impl Iterator<Item = i64> {
        let pairs = std::iter::successors(Some((self.current, self.next)), |&(a, b)| Some((b, b + FACTOR * a)));
        pairs.map(|pair| pair.0).take_while(|&term| term <= LIMIT).take(count)
    }
}
