//@ breaks "coordinate by coordinate": self.1 + other.1 ~> self.1 + other.0
//@ breaks "isn't negative": x.rem_euclid(MODULUS) ~> if x < 0 { x % MODULUS + MODULUS } else { x % MODULUS }

fn edge(g: &mut Gen) -> impl Debug {
    let mut coordinate = || {
        let middle = MODULUS * [0, 1, -1, -3, 1_000_000][g.size(0..5)];
        near(g, middle)
    };
    (coordinate(), coordinate(), coordinate())
}
