//@ breaks "a count followed by": count.unwrap_or(0) * 10 ~> count.unwrap_or(0) % 10 * 10
//@ breaks "without a count": count.take().unwrap_or ~> count.take().filter(|&count| count > 0).unwrap_or
//@ breaks "Repeats nest": times * length(inner) ~> times * inner.len() as u64
//@ breaks "if it has one": letter_at(&pieces, index) ~> letter_at(&pieces, index.min(length(&pieces).max(1) - 1))
//@ breaks "far too long to build": (length(&pieces), ~> (length(&pieces).min(1 << 26),
//@ breaks "a count followed by": letter_at(&pieces, index)) ~> letter_at(&pieces, if index == length(&pieces) { 0 } else { index }))
//@ breaks "so many times": count.take().unwrap_or(DEFAULT) ~> count.take().unwrap_or(DEFAULT) % (1 << 32)

fn edge(g: &mut Gen) -> impl Debug {
    let mut repeats = g.text(0..3, "abz");
    for _ in 0..g.size(0..4) {
        repeats = g.pick("2(T)|1(T)|10(Tc)|(T)|d(T)|T(e)|T109(f)|3(g)T|0(T)h|Ti").replace('T', &repeats);
    }
    let size = expanded(&repeats, 0).0 as i64;
    (repeats, if g.one_in(2) { near(g, size).max(0) } else { g.int(0..size + 1) })
}
