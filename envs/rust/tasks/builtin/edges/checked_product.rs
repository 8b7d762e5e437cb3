//@ breaks "skipping zeros": factors.iter().enumerate() ~> factors.iter().filter(|&&factor| factor != 0).enumerate()
//@ breaks "leaves the range": .ok().ok_or ~> .ok().filter(|&product| product != i16::MIN && product < 32765).ok_or
//@ breaks "leaves the range": i16::try_from(i64::from(product) * factor).ok() ~> product.checked_mul(factor as i16)
//@ breaks "starting from": Ok(product) ~> Ok(if factors.is_empty() { 0 } else { product })

fn edge(g: &mut Gen) -> impl Debug {
    let bound = [i64::from(i16::MIN), i64::from(i16::MAX)][g.size(0..2)] / i64::from(START);
    let mut factors = g.ints(0..4, -1..2);
    factors.push(match g.size(0..5) {
        0 => g.int(-200..200),
        1 => (1 << (16 * g.size(1..3))) + g.int(0..3),
        _ => near(g, bound),
    });
    factors.extend(g.ints(0..3, -1..3));
    if g.one_in(10) {
        Vec::new()
    } else {
        factors
    }
}
