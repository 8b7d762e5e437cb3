//@ breaks "the least cost": from.chars().collect(); ~> from.bytes().map(char::from).collect(); ;; to.chars().collect(); ~> to.bytes().map(char::from).collect();
//@ breaks "replacing one costs 3": { 0 } else { 3 } ~> { 0 } else { 2 }
//@ breaks "swapping two neighbours": i > 1 && j > 1 ~> i > 2 && j > 1
//@ breaks "dozens": from.chars().collect() ~> from.chars().take(32).collect()
//@ breaks "dozens of characters": let replace = ~> if i.abs_diff(j) > 32 { costs[i][j] = 999; continue; } let replace =

fn edge(g: &mut Gen) -> impl Debug {
    let word = |g: &mut Gen| {
        let length = short_length(g, 7);
        g.text(length, "abcAé")
    };
    let from = word(g);
    let mut to: Vec<char> = from.chars().collect();
    for _ in 0..g.size(0..4) {
        let at = g.size(0..to.len() + 1);
        match g.size(0..3) {
            0 if at + 1 < to.len() => to.swap(at, at + 1),
            1 if at < to.len() => drop(to.remove(at)),
            _ => to.insert(at, 'b'),
        }
    }
    (from, if g.one_in(3) { word(g) } else { to.into_iter().collect() })
}
