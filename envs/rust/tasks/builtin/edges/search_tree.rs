//@ breaks "is dropped": Ordering::Equal => {} ~> Ordering::Equal if value == node.value => {} Ordering::Equal => node.right.insert(value),
//@ breaks "from left to right": [node.left.0.as_deref(), node.right.0.as_deref()] ~> [node.right.0.as_deref(), node.left.0.as_deref()]
//@ breaks "No value is negative": match &mut self.0 { ~> if value == 0 { return; } match &mut self.0 {
//@ breaks "level by level": while !row.is_empty() { ~> while !row.is_empty() && levels.len() < 6 {

fn edge(g: &mut Gen) -> impl Debug {
    let (count, highest) = (some_length(g, 20), [MODULUS + 1, 60, HUGE][g.size(0..3)]);
    g.ints(count, 0..highest)
}
