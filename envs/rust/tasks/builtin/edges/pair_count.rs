//@ breaks "`i < j`": pairs += seen ~> pairs += usize::from(number + FACTOR * number == target) + seen
//@ breaks "thousands": in numbers { ~> in numbers.iter().take(1000) {

fn edge(g: &mut Gen) -> impl Debug {
    let values = some_numbers(g, 20, HUGE);
    let target = member(g, &values) + FACTOR * member(g, &values);
    (values, target)
}
