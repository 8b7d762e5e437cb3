//@ breaks "every leading and trailing": first.trim_matches(PAD) ~> first.strip_prefix(PAD).unwrap_or(first).trim_end_matches(PAD)
//@ breaks "the longer of what is left": let first = first.trim ~> let is_longer = second.len() > first.len(); let first = first.trim ;; if second.len() > first.len() { ~> if is_longer {
//@ breaks "On a tie": second.len() > ~> second.len() >=

fn edge(g: &mut Gen) -> impl Debug {
    let pad = PAD.to_string();
    (some_text(g, 9, "az PPP_-.").replace('P', &pad), some_text(g, 9, "by PPP_-.").replace('P', &pad))
}
