//@ breaks "stand in a queue": VecDeque::from(money) ~> money.into_iter().rev().collect::<VecDeque<_>>()
//@ breaks "more than 0": first > PRICE ~> first >= PRICE
//@ breaks "each of `rounds` rounds": 0..rounds ~> 0..rounds.max(1)
//@ breaks "front first": queue.into() ~> queue.into_iter().rev().collect()
//@ breaks "each of `rounds` rounds": 0..rounds ~> 0..rounds.min(255)
//@ breaks "the money": push_back(first - PRICE) ~> push_back(i64::from(first as i32) - PRICE)

fn edge(g: &mut Gen) -> impl Debug {
    let (count, richest, rounds) =
        (some_length(g, 9), [4 * PRICE, HUGE][g.size(0..4) / 3], some_length(g, 26));
    (g.ints(count, 1..richest), g.size(rounds))
}
