fn cost(from: &[char], to: &[char]) -> usize {
    let ([a, from_rest @ ..], [b, to_rest @ ..]) = (from, to) else {
        return from.len() * DELETE + to.len() * INSERT;
    };
    let best = cost(from_rest, to_rest) + 3 * usize::from(a != b);
    let best = best.min(cost(from_rest, to) + DELETE).min(cost(from, to_rest) + INSERT);
    let swaps = from_rest.first() == Some(b) && to_rest.first() == Some(a);
    if swaps {
        best.min(cost(&from[2..], &to[2..]) + 1)
    } else {
        best
    }
}

pub fn edit_cost(from: &str, to: &str) -> usize {
    cost(&from.chars().collect::<Vec<_>>(), &to.chars().collect::<Vec<_>>())
}
