// What the `edge` functions of the families have in common.

/// Too large for 32 bits, and small enough that sums and small products fit in 64.
const HUGE: i64 = 5_000_000_000;

fn near(g: &mut Gen, middle: i64) -> i64 {
    middle + g.int(-1..2)
}

/// Too long for a byte, a bit mask or a small buffer, and short enough for quadratic code.
const LONG_LIST: std::ops::Range<usize> = 260..300;

/// A range of lengths below `limit`, or now and then a long one.
fn some_length(g: &mut Gen, limit: usize) -> std::ops::Range<usize> {
    if g.one_in(40) {
        LONG_LIST
    } else {
        short_length(g, limit)
    }
}

/// Often that of the shortest lists. For lists that cost a thread per item, or that brute force may search.
fn short_length(g: &mut Gen, limit: usize) -> std::ops::Range<usize> {
    if g.one_in(4) {
        0..3
    } else {
        2..limit
    }
}

/// A range of values: one with many ties, a wider one, one of a single sign, or all up to `limit`.
fn scale(g: &mut Gen, limit: i64) -> std::ops::Range<i64> {
    let (low, high) = [(-2, 3), (-9, 10), (-40, 40), (-12, 0), (0, 12), (-limit, limit)][g.size(0..6)];
    low..high
}

fn some_numbers(g: &mut Gen, longest: usize, limit: i64) -> Vec<i64> {
    let (count, values) = (some_length(g, longest), scale(g, limit));
    g.ints(count, values)
}

fn some_text(g: &mut Gen, longest: usize, alphabet: &str) -> String {
    let count = some_length(g, longest);
    g.text(count, alphabet)
}

/// One of the values, or 0 if there is none.
fn member(g: &mut Gen, values: &[i64]) -> i64 {
    if values.is_empty() {
        0
    } else {
        values[g.size(0..values.len())]
    }
}

/// Two indices below `size`, in order.
fn span(g: &mut Gen, size: usize) -> (usize, usize) {
    let (a, b) = (g.size(0..size), g.size(0..size));
    (a.min(b), a.max(b))
}
