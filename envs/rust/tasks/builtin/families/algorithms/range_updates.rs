//! # Range updates, range sums
//! There are `size` cells, each starting at {START}. Each step `(from, to, amount)` first adds `amount` to
//! the cells `from..=to`, and then reads the sum of the cells `from / {SHRINK}..=to`. Return the readings.
//! There may be thousands of steps, and tens of thousands of cells.
//@ expert train
//@ broken: fn add(&mut self ~> fn add(&self
//@ wrong: tree.add(to + 1, -amount) ~> tree.add(to + 2, -amount)
//@ size: There may be thousands of steps, and tens of thousands of cells
//@ slack: 5

const START: i64 = 0; // or 1 or 5
const SHRINK: usize = 2; // or 3
/// A Fenwick tree of the changes between neighbouring cells, plain and weighted by position.
struct Tree(Vec<(i64, i64)>);

impl Tree {
    fn add(&mut self, from: usize, amount: i64) {
        let mut node = from + 1;
        while node < self.0.len() {
            let sums = &mut self.0[node];
            *sums = (sums.0 + amount, sums.1 + amount * from as i64);
            node += node & node.wrapping_neg();
        }
    }

    fn sum_before(&self, end: usize) -> i64 {
        let (mut node, mut sum) = (end, START * end as i64);
        while node > 0 {
            let (plain, weighted) = self.0[node];
            sum += plain * end as i64 - weighted;
            node &= node - 1;
        }
        sum
    }
}

pub fn readings(size: usize, steps: &[(usize, usize, i64)]) -> Vec<i64> {
    let mut tree = Tree(vec![(0, 0); size + 1]);
    let mut readings = Vec::new();
    for &(from, to, amount) in steps {
        tree.add(from, amount);
        tree.add(to + 1, -amount);
        readings.push(tree.sum_before(to + 1) - tree.sum_before(from / SHRINK));
    }
    readings
}

fn input(g: &mut Gen) -> impl Debug {
    let n = g.size(3..10);
    (
        n,
        g.list(2..6, |g| {
            let from = g.size(0..n);
            (from, g.size(from..n), g.int(-5..10))
        }),
    )
}

fn large(g: &mut Gen) -> impl Debug {
    (90000, g.list(9000..9001, |g| (g.size(0..9000), g.size(81000..90000), g.int(-5..10))))
}
