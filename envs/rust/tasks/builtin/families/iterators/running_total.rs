//! # A capped running total
//! Return the running total after each change. The total starts at 0, and after every change it is held
//! between 0 and {CAP}.
//@ easy demo
//@ broken: total + change ~> total + Some(change)
//@ wrong: .clamp(0, CAP) ~> .min(CAP)

const CAP: i64 = 10; // or 15 or 20

pub fn running_total(changes: &[i64]) -> Vec<i64> {
    let mut total = 0;
    let mut totals = Vec::new();
    for change in changes {
        total = (total + change).clamp(0, CAP);
        totals.push(total);
    }
    totals
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(2..8, -8..13)
}
