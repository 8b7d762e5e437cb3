//@ a Fenwick tree
pub fn range_sums(values: &[i64], queries: &[(usize, usize)]) -> Vec<i64> {
    let mut tree = vec![0; values.len() + 1];
    for (mut at, &value) in (1..).zip(values) {
        while at < tree.len() {
            tree[at] += if value < 0 { value * PENALTY } else { value };
            at += at & at.wrapping_neg();
        }
    }
    let before = |end: usize| -> i64 {
        std::iter::successors(Some(end), |&at| (at > 0).then(|| at & (at - 1))).map(|at| tree[at]).sum()
    };
    queries.iter().map(|&(from, to)| before(to + 1) - before(from)).collect()
}
