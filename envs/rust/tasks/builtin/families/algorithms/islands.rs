//! # Islands
//! A cell higher than {SEA} is land, and land cells that share a side belong to one island. Return the
//! sizes of the islands, largest first.
//@ hard demo
//@ broken: let mut dry: Vec<Vec<bool>> ~> let mut dry: Vec<bool>
//@ wrong: (r, c.wrapping_sub(1)) ~> (r + 1, c + 1)

const SEA: i64 = 3; // or 4 or 5

fn flood(dry: &mut [Vec<bool>], row: usize, column: usize) -> usize {
    let mut size = 0;
    let mut waiting = vec![(row, column)];
    while let Some((r, c)) = waiting.pop() {
        if r < dry.len() && c < dry[r].len() && std::mem::take(&mut dry[r][c]) {
            size += 1;
            waiting.extend([(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))]);
        }
    }
    size
}

pub fn islands(heights: &[Vec<i64>]) -> Vec<usize> {
    let mut dry: Vec<Vec<bool>> = heights.iter().map(|row| row.iter().map(|&h| h > SEA).collect()).collect();
    let mut sizes = Vec::new();
    for (row, cells) in heights.iter().enumerate() {
        for column in 0..cells.len() {
            sizes.push(flood(&mut dry, row, column));
        }
    }
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable();
    sizes.reverse();
    sizes
}

fn input(g: &mut Gen) -> impl Debug {
    let width = g.size(3..6);
    g.list(2..5, |g| g.ints(width..width + 1, 0..10))
}
