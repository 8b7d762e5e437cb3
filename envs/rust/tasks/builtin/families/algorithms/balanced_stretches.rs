//! # Stretches with a sum
//! Count the non-empty stretches of neighbouring values whose sum leaves the remainder {REMAINDER} when
//! divided by `modulus` (remainders are never negative), and give the length of the longest, or 0.
//! `modulus` is above {REMAINDER}. There may be thousands of values.
//@ hard test
//@ broken: let mut seen: Vec<Option<(usize, usize)>> ~> let mut seen: Vec<(usize, usize)>
//@ wrong: Some((times + 1, first)) ~> Some((times + 1, first.max(end)))
//@ size: There may be thousands of values

const REMAINDER: i64 = 0; // or 1 or 2

pub fn stretches(values: &[i64], modulus: i64) -> (usize, usize) {
    // For each remainder of a prefix: how often it came, and where first.
    let mut seen: Vec<Option<(usize, usize)>> = vec![None; modulus as usize];
    seen[0] = Some((1, 0));
    let (mut count, mut longest, mut sum) = (0, 0, 0);
    for (end, value) in (1..).zip(values) {
        sum = (sum + value).rem_euclid(modulus);
        if let Some((times, first)) = seen[(sum - REMAINDER).rem_euclid(modulus) as usize] {
            count += times;
            longest = longest.max(end - first);
        }
        let (times, first) = seen[sum as usize].unwrap_or((0, end));
        seen[sum as usize] = Some((times + 1, first));
    }
    (count, longest)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(0..13, -9..10), g.int(3..7))
}

fn large(g: &mut Gen) -> impl Debug {
    (g.ints(7000..7001, -99..99), 97)
}
