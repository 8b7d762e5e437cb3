//@ breaks "every negative value": value < 0 ~> value < -1
//@ breaks "`values[from..=to]`": sums[to + 1] - sums[from] ~> if from == to { values[from] } else { sums[to + 1] - sums[from] }
//@ breaks "thousands": queries.iter() ~> queries.iter().take(1000)

fn edge(g: &mut Gen) -> impl Debug {
    let values = some_numbers(g, 20, HUGE);
    let n = values.len();
    (values, g.list(0..if n == 0 { 1 } else { 7 }, |g| span(g, n)))
}
