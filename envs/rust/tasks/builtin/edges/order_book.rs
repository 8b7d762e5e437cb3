//@ breaks "a positive quantity buys": quantity.signum() ~> -quantity.signum()
//@ breaks "whose price it accepts": rank > side * price ~> rank >= side * price
//@ breaks "the oldest among equals": (-side * price, index) ~> (-side * price, usize::MAX - index) ;; (resting, rank.abs() ~> (usize::MAX - resting, rank.abs()
//@ breaks "the resting order's price": rank.abs(), traded ~> price, traded
//@ breaks "less than {SMALLEST}": left >= SMALLEST ~> left > SMALLEST
//@ breaks "less than {SMALLEST}": *best.get() == 0 ~> *best.get() < SMALLEST.max(2)
//@ breaks "index of the resting order": trades.push((resting, ~> trades.push((index,
//@ breaks "the lowest seller": let traded = left.min(*best.get()); ~> if left < SMALLEST.max(2) && left < quantity.abs() { break; } let traded = left.min(*best.get());
//@ breaks "the best resting orders": while left > 0 { ~> for _ in 0..5 { if left == 0 { break; }

fn edge(g: &mut Gen) -> impl Debug {
    let (count, lowest) = (some_length(g, 24), [1, 9, HUGE][g.size(0..3)]);
    g.list(count, |g| {
        (lowest + g.int(0..4), g.int(1..7) * [1, 1, 1, 1, 5][g.size(0..5)] * [1, -1][g.size(0..2)])
    })
}
