//! # Fill the gaps
//! Replace each missing reading by the last one that was present, less {DECAY} for each step since. Before
//! any is present, use {FALLBACK}.
//@ easy train
//@ broken: last.unwrap_or(FALLBACK) ~> last.or(FALLBACK)
//@ wrong: value - DECAY ~> value + DECAY

const DECAY: i64 = 1; // or 2 or 5
const FALLBACK: i64 = 0; // or -1 or 100

pub fn fill_gaps(readings: &[Option<i64>]) -> Vec<i64> {
    let mut last: Option<i64> = None;
    let mut filled = Vec::new();
    for reading in readings {
        last = reading.or(last.map(|value| value - DECAY));
        filled.push(last.unwrap_or(FALLBACK));
    }
    filled
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(2..7, |g| g.one_in(2).then(|| g.int(0..50)))
}
