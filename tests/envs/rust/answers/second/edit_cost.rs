use std::collections::HashMap;

fn cost(from: &[char], to: &[char], known: &mut HashMap<(usize, usize), usize>) -> usize {
    let ([a, from_rest @ ..], [b, to_rest @ ..]) = (from, to) else {
        return from.len() * DELETE + to.len() * INSERT;
    };
    if let Some(&best) = known.get(&(from.len(), to.len())) {
        return best;
    }
    let mut best = cost(from_rest, to_rest, known) + 3 * usize::from(a != b);
    best = best.min(cost(from_rest, to, known) + DELETE).min(cost(from, to_rest, known) + INSERT);
    if from_rest.first() == Some(b) && to_rest.first() == Some(a) {
        best = best.min(cost(&from[2..], &to[2..], known) + 1);
    }
    known.insert((from.len(), to.len()), best);
    best
}

pub fn edit_cost(from: &str, to: &str) -> usize {
    cost(&from.chars().collect::<Vec<_>>(), &to.chars().collect::<Vec<_>>(), &mut HashMap::new())
}
