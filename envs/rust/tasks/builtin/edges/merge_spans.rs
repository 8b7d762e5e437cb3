//@ breaks "Each span is": spans.sort_unstable(); ~> spans.sort_unstable_by_key(|span| span.1);
//@ breaks "a gap of at most": <= GAP ~> < GAP
//@ breaks "in order": merged } ~> merged.sort_by_key(|span| span.0.abs()); merged }
//@ breaks "that overlap": match merged.last_mut() { ~> if start == end { continue; } match merged.last_mut() {
//@ breaks "in order": spans.sort_unstable(); ~> spans.sort_unstable_by_key(|span| span.0 as i32);

fn edge(g: &mut Gen) -> impl Debug {
    let (count, origin) = (some_length(g, 10), [0, -15, -60, HUGE, (1 << 31) - 15][g.size(0..5)]);
    g.list(count, |g| {
        let start = origin + g.int(0..30);
        (start, start + g.int(0..4).pow(2))
    })
}
