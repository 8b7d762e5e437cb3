//@ breaks "{FACTOR} times the one before that": FACTOR * term ~> FACTOR * self.next
//@ breaks "the first term above": self.current > LIMIT ~> self.current >= LIMIT
//@ breaks "then `next`": self.current > LIMIT ~> self.current.abs() > LIMIT

fn edge(g: &mut Gen) -> impl Debug {
    let (small, other) = (g.int(-3..20), g.int(-3..4));
    match g.size(0..5) {
        0 => (near(g, LIMIT), small),
        1 => (small, near(g, LIMIT)),
        2 => (small, near(g, LIMIT - FACTOR * small)),
        3 => (0, other),
        _ => (small, other),
    }
}
