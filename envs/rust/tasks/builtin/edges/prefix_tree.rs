//@ breaks "starts at 0": unwrap_or(0) + weight ~> unwrap_or(0).max(0) + weight
//@ breaks "positive totals": entry.0 < 0 ~> entry.0 <= 0
//@ breaks "alphabetically among equals": found.sort_unstable(); ~> found.sort_by_key(|entry| (entry.0, entry.1.len()));
//@ breaks "how many there were": found.len() ~> found.iter().filter(|entry| entry.0 != 0).count()
//@ breaks "with a prefix": found.sort_unstable(); ~> found.retain(|entry| entry.1 != prefix); found.sort_unstable();

fn edge(g: &mut Gen) -> impl Debug {
    let (count, unit) = (some_length(g, 20), if g.one_in(6) { HUGE } else { 1 });
    let words = g.list(count, |g| (g.text(1..4, "aabz"), unit * g.int(-2..4)));
    (words, g.pick("|a|b|z|aa|ab|abz|q|q"), g.pick("|||a|a|b|ab|q"))
}
