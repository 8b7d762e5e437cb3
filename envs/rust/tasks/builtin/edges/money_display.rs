//@ breaks "if it is negative": self.0 < 0 ~> self.0 / 100 < 0
//@ breaks "if it is negative": self.0 < 0 ~> self.0 <= 0
//@ breaks "the whole units": self.0.abs() / 100 ~> (self.0.abs() as f64 / 100.0) as i64

fn edge(g: &mut Gen) -> impl Debug {
    let middle = [0, 0, 10, 100, 100_000, HUGE, 1 << 62][g.size(0..7)];
    near(g, middle) * if g.one_in(2) { 1 } else { -1 }
}
