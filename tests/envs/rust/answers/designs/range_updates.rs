//@ a segment tree with lazy additions
use std::ops::Range;

struct Tree {
    sums: Vec<i64>,
    pending: Vec<i64>,
}

impl Tree {
    fn apply(&mut self, node: usize, length: usize, amount: i64) {
        self.sums[node] += amount * length as i64;
        self.pending[node] += amount;
    }

    fn add_and_sum(&mut self, node: usize, span: Range<usize>, wanted: &Range<usize>, amount: i64) -> i64 {
        if wanted.end <= span.start || span.end <= wanted.start {
            return 0;
        }
        if wanted.start <= span.start && span.end <= wanted.end {
            self.apply(node, span.len(), amount);
            return self.sums[node];
        }
        let (middle, pending) = ((span.start + span.end) / 2, std::mem::take(&mut self.pending[node]));
        self.apply(2 * node, middle - span.start, pending);
        self.apply(2 * node + 1, span.end - middle, pending);
        let sum = self.add_and_sum(2 * node, span.start..middle, wanted, amount)
            + self.add_and_sum(2 * node + 1, middle..span.end, wanted, amount);
        self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
        sum
    }
}

pub fn readings(size: usize, steps: &[(usize, usize, i64)]) -> Vec<i64> {
    let mut tree = Tree { sums: vec![0; 4 * size], pending: vec![0; 4 * size] };
    tree.apply(1, size, START);
    let read = |&(from, to, amount): &(usize, usize, i64)| {
        tree.add_and_sum(1, 0..size, &(from..to + 1), amount);
        tree.add_and_sum(1, 0..size, &(from / SHRINK..to + 1), 0)
    };
    steps.iter().map(read).collect()
}
