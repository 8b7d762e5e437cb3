//@ breaks "at least {RISE} above": end + RISE <= value ~> end + RISE < value
//@ breaks "0 for an empty list": unwrap_or(0) ~> unwrap_or(-1)
//@ breaks "the least value": (ends.len(), last) ~> (ends.len(), last.max(0))
//@ breaks "thousands": in values { ~> in values.iter().take(1000) {

fn edge(g: &mut Gen) -> impl Debug {
    some_numbers(g, 25, HUGE)
}
