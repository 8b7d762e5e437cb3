//@ breaks "rounded down": value / PARTS ~> (value + PARTS / 2) / PARTS
//@ breaks "up to four": if r < before.len() && c < cells.len() { ~> if r >= before.len() || c >= cells.len() { grid[row][column] -= share; } else {
//@ breaks "the total that moved": moved += share ~> moved += share.min(1)
//@ breaks "No value is negative": if r < before.len() && c < cells.len() { ~> if r < before.len() && c < cells.len() && before[r][c] > 0 {
//@ breaks "the total that moved": moved += share; ~> moved += i64::from(share as i32);

fn edge(g: &mut Gen) -> impl Debug {
    let side = if g.one_in(40) { 20 } else { 6 };
    let (width, highest) = (g.size(1..side), [2 * PARTS, 50, 8 * HUGE][g.size(0..3)]);
    g.list(1..side, |g| g.ints(width..width + 1, 0..highest))
}
