//@ breaks "`i < j`": pairs += seen ~> pairs += usize::from(number + FACTOR * number == target) + seen
//@ breaks "thousands": in numbers { ~> in numbers.iter().take(1000) {
//@ breaks "thousands": *seen.entry(number).or_default() += 1; ~> let times = seen.entry(number).or_default(); *times = (*times + 1) % 256;

fn edge(g: &mut Gen) -> impl Debug {
    let values = some_numbers(g, 20, HUGE);
    let target = member(g, &values) + FACTOR * member(g, &values);
    (values, target)
}
