//@ breaks "non-empty": let (mut count, mut longest, mut sum) = (0, ~> let (mut count, mut longest, mut sum) = (1,
//@ breaks "remainders are never negative": (sum + value).rem_euclid ~> (sum + value.abs()).rem_euclid
//@ breaks "the longest, or 0": (count, longest) ~> (count, longest.max(1))
//@ breaks "`modulus` is above": seen[0] = ~> if modulus == REMAINDER + 1 { return (0, 0); } seen[0] =
//@ breaks "thousands": .zip(values) ~> .zip(values).take(1000)

fn edge(g: &mut Gen) -> impl Debug {
    let modulus = REMAINDER + if g.one_in(3) { 1 } else { g.int(1..12).pow(g.size(1..4) as u32) };
    (some_numbers(g, 20, HUGE), modulus)
}
