//! # Range sums
//! For each query `(from, to)`, add up `values[from..=to]`, counting every negative value {PENALTY} times.
//! There may be thousands of values and of queries.
//@ normal train
//@ broken: &(from, to) ~> (from, to, _)
//@ wrong: sums[to + 1] ~> sums[to]
//@ size: There may be thousands of values and of queries
//@ slack: 2

const PENALTY: i64 = 2; // or 3 or 4 or 10

pub fn range_sums(values: &[i64], queries: &[(usize, usize)]) -> Vec<i64> {
    let mut sums = vec![0];
    let mut total = 0;
    for &value in values {
        total += if value < 0 { PENALTY * value } else { value };
        sums.push(total);
    }
    queries.iter().map(|&(from, to)| sums[to + 1] - sums[from]).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    let values = g.ints(1..8, -5..10);
    let n = values.len();
    (
        values,
        g.list(1..4, |g| {
            let from = g.size(0..n);
            (from, g.size(from..n))
        }),
    )
}

fn large(g: &mut Gen) -> impl Debug {
    (g.ints(18000..18001, -5..10), g.list(9000..9001, |g| (g.size(0..500), g.size(17500..18000))))
}
