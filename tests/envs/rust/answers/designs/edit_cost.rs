//@ recursion with a hash map
use std::collections::HashMap;

fn cost(a: &[char], b: &[char], known: &mut HashMap<(usize, usize), usize>) -> usize {
    if a.is_empty() || b.is_empty() {
        return a.len() * DELETE + b.len() * INSERT;
    }
    if let Some(&found) = known.get(&(a.len(), b.len())) {
        return found;
    }
    let mut best = (cost(&a[1..], b, known) + DELETE).min(cost(a, &b[1..], known) + INSERT);
    best = best.min(cost(&a[1..], &b[1..], known) + if a[0] == b[0] { 0 } else { 3 });
    if a.len() > 1 && b.len() > 1 && (a[0], a[1]) == (b[1], b[0]) {
        best = best.min(cost(&a[2..], &b[2..], known) + 1);
    }
    known.insert((a.len(), b.len()), best);
    best
}

pub fn edit_cost(from: &str, to: &str) -> usize {
    cost(&Vec::from_iter(from.chars()), &Vec::from_iter(to.chars()), &mut HashMap::new())
}
