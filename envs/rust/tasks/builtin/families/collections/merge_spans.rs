//! # Merge spans
//! Each span is `(start, end)`. Merge spans that overlap or have a gap of at most {GAP} between one's end
//! and the next one's start. Return the result in order.
//@ normal validation
//@ broken: merged.last_mut() ~> merged.last()
//@ wrong: last.1.max(end) ~> end

const GAP: i64 = 0; // or 1 or 2 or 3

pub fn merge_spans(mut spans: Vec<(i64, i64)>) -> Vec<(i64, i64)> {
    spans.sort_unstable();
    let mut merged: Vec<(i64, i64)> = Vec::new();
    for (start, end) in spans {
        match merged.last_mut() {
            Some(last) if start - last.1 <= GAP => last.1 = last.1.max(end),
            _ => merged.push((start, end)),
        }
    }
    merged
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(2..7, |g| {
        let start = g.int(0..30);
        (start, start + g.int(0..10))
    })
}
