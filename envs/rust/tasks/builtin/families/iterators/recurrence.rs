//! # A recurrence as an iterator
//! `Sequence` yields `current`, then `next`; each later term is the one before it plus {FACTOR} times the
//! one before that. It ends before the first term above {LIMIT}.
//@ normal test
//@ broken: Some(term) ~> term
//@ wrong: self.current > LIMIT ~> self.next > LIMIT
//@ requires iterator: `Sequence` must yield its terms as an `Iterator`

const FACTOR: i64 = 1; // or 2 or 3
const LIMIT: i64 = 100; // or 250

pub struct Sequence {
    pub current: i64,
    pub next: i64,
}

impl Iterator for Sequence {
    type Item = i64;

    fn next(&mut self) -> Option<i64> {
        if self.current > LIMIT {
            return None;
        }
        let term = self.current;
        (self.current, self.next) = (self.next, self.next + FACTOR * term);
        Some(term)
    }
}

fn check(current: i64, next: i64) -> Vec<i64> {
    Sequence { current, next }.take(30).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    (g.int(0..30), g.int(1..40))
}

fn probe_iterator() -> bool {
    let called: Vec<i64> = Sequence { current: 2, next: 3 }.take(30).collect();
    Vec::from_iter(Iterator::take(Sequence { current: 2, next: 3 }, 30)) == called
}
