//@ breaks "modulo {MODULUS}": (self.0 + other.0) % MODULUS ~> self.0 + other.0
//@ breaks "`None` as infinity": a.or(b) ~> a.and(b)
//@ breaks "to an exponent": let mut result = vec![vec![S::ZERO; matrix.len()]; ~> exponent = exponent.max(1); let mut result = vec![vec![S::ZERO; matrix.len()];
//@ breaks "in the billions": while exponent > 0 { ~> exponent %= 1 << 32; while exponent > 0 {

fn edge(g: &mut Gen) -> impl Debug {
    let (highest, exponents) = ([2, 4, 97][g.size(0..3)], [3, 20, 130][g.size(0..3)]);
    (g.ints(4..5, 0..highest), g.int(0..exponents))
}
