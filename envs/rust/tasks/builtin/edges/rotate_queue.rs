//@ breaks "stand in a queue": VecDeque::from(money) ~> money.into_iter().rev().collect::<VecDeque<_>>()
//@ breaks "more than 0": first > PRICE ~> first >= PRICE
//@ breaks "each of `rounds` rounds": 0..rounds ~> 0..rounds.max(1)
//@ breaks "front first": queue.into() ~> queue.into_iter().rev().collect()

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 9);
    (g.ints(count, 1..4 * PRICE), g.size(0..6).pow(2))
}
