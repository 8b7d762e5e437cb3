//@ breaks "higher than": h > SEA ~> h >= SEA
//@ breaks "share a side": (r + 1, c), ~> (r + 1, c), (r + 1, c + 1),
//@ breaks "largest first": sizes.reverse(); ~> sizes.reverse(); sizes.dedup();
//@ breaks "A cell higher than": 0..cells.len() ~> 0..cells.len().min(16)

fn edge(g: &mut Gen) -> impl Debug {
    let side = if g.one_in(40) { 24 } else { 8 };
    let (width, lowest) = (g.size(1..side), g.int(-2..SEA + 2));
    g.list(1..side, |g| g.ints(width..width + 1, lowest..SEA + 4))
}
