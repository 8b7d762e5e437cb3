//! # The cost of an edit
//! Return the least cost of turning `from` into `to`. Inserting a character costs {INSERT}, deleting one
//! costs {DELETE}, replacing one costs 3, and swapping two neighbours costs 1; a swapped pair takes no
//! other edit. Words may have dozens of characters.
//@ expert validation
//@ broken: let from: Vec<char> = from.chars().collect(); ~> let from = from.chars();
//@ wrong: costs[i - 2][j - 2] + 1 ~> costs[i - 1][j - 1] + 1
//@ size: Words may have dozens of characters
//@ slack: 3

const INSERT: usize = 2; // or 1 or 4
const DELETE: usize = 2; // or 3

pub fn edit_cost(from: &str, to: &str) -> usize {
    let from: Vec<char> = from.chars().collect();
    let to: Vec<char> = to.chars().collect();
    // The cost between each pair of prefixes.
    let mut costs = vec![vec![0; to.len() + 1]; from.len() + 1];
    for i in 0..=from.len() {
        for j in 0..=to.len() {
            if i == 0 || j == 0 {
                costs[i][j] = i * DELETE + j * INSERT;
                continue;
            }
            let replace = if from[i - 1] == to[j - 1] { 0 } else { 3 };
            let mut best = costs[i - 1][j - 1] + replace;
            best = best.min(costs[i - 1][j] + DELETE);
            best = best.min(costs[i][j - 1] + INSERT);
            if i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1] {
                best = best.min(costs[i - 2][j - 2] + 1);
            }
            costs[i][j] = best;
        }
    }
    costs[from.len()][to.len()]
}

fn input(g: &mut Gen) -> impl Debug {
    (g.text(1..8, "abé"), g.text(1..8, "abé"))
}

fn large(g: &mut Gen) -> impl Debug {
    (g.text(96..97, "abcd"), g.text(36..37, "abcd"))
}
