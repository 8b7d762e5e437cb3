//! # A boxed list
//! `build` makes a list of the values, in order. `weighted_sum` adds them up, with the first multiplied by
//! 1 and each later one by {STEP} more than the one before.
//@ easy train
//@ broken: Box::new(list) ~> list
//@ wrong: .iter().rev() ~> .iter()
//@ requires links: `build` must make a boxed list, with each value in a node that points to the next

const STEP: i64 = 1; // or 2 or 3 or 10

pub enum List {
    Empty,
    Link(i64, Box<List>),
}

pub fn build(values: &[i64]) -> List {
    let mut list = List::Empty;
    for &value in values.iter().rev() {
        list = List::Link(value, Box::new(list));
    }
    list
}

pub fn weighted_sum(mut list: &List) -> i64 {
    let (mut sum, mut weight) = (0, 1);
    while let List::Link(value, rest) = list {
        sum += value * weight;
        weight += STEP;
        list = rest;
    }
    sum
}

fn check(values: &[i64]) -> i64 {
    weighted_sum(&build(values))
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(0..6, -9..20)
}

fn probe_links() -> bool {
    let values: [i64; 12] = std::array::from_fn(|index| 7_000_001 + 60 * index as i64);
    let heap = Heap::watch();
    let list = build(&values);
    let memory = heap.snapshot(&list);
    // The order is for the cases to judge.
    values.windows(2).all(|pair| memory.links(pair[0], pair[1]) || memory.links(pair[1], pair[0]))
}
