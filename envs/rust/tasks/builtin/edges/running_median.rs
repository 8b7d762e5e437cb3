//@ breaks "if the window were sorted": (width - 1) / DIVISOR ~> (width - 1).div_ceil(DIVISOR)
//@ breaks "in order": ranks } ~> ranks.sort(); ranks }
//@ breaks "at least 1": index + 1 >= width ~> index + 1 >= width.max(2)
//@ breaks "tens of thousands": .enumerate() ~> .enumerate().take(9999)

fn edge(g: &mut Gen) -> impl Debug {
    let values = some_numbers(g, 24, HUGE);
    let width = if g.one_in(3) { (values.len() + g.size(0..3)).max(1) } else { g.size(1..10) };
    (values, width)
}
