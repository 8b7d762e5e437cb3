//! # Spread in place
//! In one step every cell of the grid, all at once, gives a share to each of its up to four side
//! neighbours: its value divided by {PARTS}, rounded down. Update the grid in place, and return the total
//! that moved. No value is negative.
//@ hard train
//@ broken: let before = grid.to_vec(); ~> let before = &*grid;
//@ wrong: value / PARTS ~> value.max(grid[row][column]) / PARTS

const PARTS: i64 = 4; // or 5 or 6 or 8

pub fn spread(grid: &mut [Vec<i64>]) -> i64 {
    let before = grid.to_vec();
    let mut moved = 0;
    for (row, cells) in before.iter().enumerate() {
        for (column, &value) in cells.iter().enumerate() {
            let share = value / PARTS;
            let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
            for (r, c) in [(up, column), (row + 1, column), (row, left), (row, column + 1)] {
                if r < before.len() && c < cells.len() {
                    grid[r][c] += share;
                    grid[row][column] -= share;
                    moved += share;
                }
            }
        }
    }
    moved
}

fn check(mut grid: Vec<Vec<i64>>) -> (i64, Vec<Vec<i64>>) {
    (spread(&mut grid), grid)
}

fn input(g: &mut Gen) -> impl Debug {
    let width = g.size(2..4);
    g.list(1..4, |g| g.ints(width..width + 1, 0..40))
}
