//! # A boxed list
//! `build` makes a list of the values, in order. `weighted_sum` adds them up, with the first multiplied by
//! 1 and each later one by {STEP} more than the one before.
//@ easy train
//@ broken: Box::new(list) ~> list
//@ wrong: .iter().rev() ~> .iter()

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
