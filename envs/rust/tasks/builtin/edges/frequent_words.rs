//@ breaks "at least {LEAST} times": count >= LEAST ~> count > LEAST
//@ breaks "alphabetical order": a.0.cmp(b.0) ~> a.0.len().cmp(&b.0.len()).then(a.0.cmp(b.0))
//@ breaks "at most {MOST}": truncate(MOST) ~> truncate(MOST + 1)
//@ breaks "thousands": in words { ~> in words.iter().take(1000) {
//@ breaks "each with its count": *counts.entry(word).or_default() += 1; ~> let count = counts.entry(word).or_default(); *count = (*count + 1) % 256;

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 36);
    g.picks(count, "a|an|ant|anteater|b|bee|ox|zebra")
}
