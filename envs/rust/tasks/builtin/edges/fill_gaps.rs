//@ breaks "for each step since": value - DECAY ~> (value - DECAY).max(0)
//@ breaks "Before any is present": filled.push(last.unwrap_or(FALLBACK)); ~> filled.push(*last.get_or_insert(FALLBACK));
//@ breaks "each step since": let mut filled ~> let mut gap = 0; let mut filled ;; filled.push( ~> gap = if reading.is_some() { 0 } else { gap + 1 }; if gap > 8 { last = None; } filled.push(

fn edge(g: &mut Gen) -> impl Debug {
    let (count, values) = (some_length(g, 14), scale(g, HUGE));
    g.list(count, |g| match g.size(0..8) {
        0 => Some(FALLBACK),
        1..4 => Some(g.int(values.clone())),
        _ => None,
    })
}
