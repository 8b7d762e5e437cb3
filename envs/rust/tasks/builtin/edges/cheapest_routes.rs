//@ breaks "goes one way": exits[from].push((to, cost)); ~> exits[from].push((to, cost)); exits[to].push((from, cost));
//@ breaks "Every road taken": price + TOLL ~> price + if price > 0 { TOLL } else { 0 }
//@ breaks "the least cost": exits[from].push((to, cost)); ~> exits[from].retain(|&(old, _)| old != to); exits[from].push((to, cost));
//@ breaks "where there is no route": best } ~> best.into_iter().map(|cost| cost.or(Some(0))).collect() }

fn edge(g: &mut Gen) -> impl Debug {
    let (towns, count) = (g.size(1..9), short_length(g, 18));
    let dearest = [2, 12, 40, HUGE][g.size(0..4)];
    (towns, g.list(count, |g| (g.size(0..towns), g.size(0..towns), g.int(0..dearest))))
}
