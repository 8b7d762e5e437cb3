//@ breaks "its greatest value": values[candidates[0]].min(CAP) ~> values[candidates[0]].clamp(0, CAP)
//@ breaks "first value is a peak": leading += 1; ~> leading += usize::from(values[start] <= CAP);
//@ breaks "For every window": let (mut sum, ~> let width = width.min(values.len().max(1)); let (mut sum,
//@ breaks "at least 1": let (mut sum, ~> let width = width.max(2); let (mut sum,
//@ breaks "thousands": let (mut sum, ~> let width = width.min(1000); let (mut sum,
//@ breaks "the number of windows": (sum, leading) } ~> (sum, leading + usize::from(values.is_empty())) }

fn edge(g: &mut Gen) -> impl Debug {
    let values = some_numbers(g, 20, HUGE);
    let width = if g.one_in(3) { (values.len() + g.size(0..3)).max(1) } else { g.size(1..6) };
    (values, width)
}
