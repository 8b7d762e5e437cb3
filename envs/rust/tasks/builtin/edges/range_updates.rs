//@ breaks "each starting at": START * end as i64 ~> (START + 1) * end as i64
//@ breaks "first adds": tree.add(from, amount); ~> let read = tree.sum_before(to + 1) - tree.sum_before(from / SHRINK); tree.add(from, amount); ;; readings.push(tree.sum_before(to + 1) - tree.sum_before(from / SHRINK)) ~> readings.push(read)
//@ breaks "then reads": from / SHRINK ~> from.div_ceil(SHRINK)
//@ breaks "Return the readings": readings } ~> readings.dedup(); readings }
//@ breaks "thousands": in steps { ~> in steps.iter().take(1000) {

fn edge(g: &mut Gen) -> impl Debug {
    let (size, count, amounts) =
        (g.size(1..6).pow(2) + g.size(0..2) * g.size(0..8), some_length(g, 10), scale(g, HUGE));
    (
        size,
        g.list(count, |g| {
            let (from, to) = span(g, size);
            (from, to, g.int(amounts.clone()))
        }),
    )
}
