//@ breaks "rounded down": .div_euclid(2) ~> / 2
//@ breaks "a prefix `-`": Some(-self.atom()?) ~> if self.rest.starts_with('-') { None } else { Some(-self.atom()?) }
//@ breaks "group to the left": (value + self.sum()?) ~> (value + self.average()?)
//@ breaks "From the tightest": Some(-self.atom()?) ~> Some(-self.sum()?)
//@ breaks "no spaces": let mut parser ~> if expression.is_empty() { return Some(0); } let mut parser
//@ breaks "only at the end": value *= self.atom()? ~> value = value * self.atom()? % MODULUS
//@ breaks "malformed": self.eat(')').then_some(value) ~> { self.eat(')'); Some(value) }
//@ breaks "malformed": if self.eat('(') { ~> if self.eat('+') { return self.atom(); } if self.eat('(') {
//@ breaks "malformed": let value = self.average()?; return ~> if self.eat(')') { return Some(0); } let value = self.average()?; return
//@ breaks "malformed": parser.rest.is_empty() ~> (parser.rest.is_empty() || parser.rest == ")")
//@ breaks "malformed": while self.eat('*') { ~> while self.eat('*') || self.rest.starts_with('(') {
//@ breaks "non-negative integers": digits.parse().ok() ~> digits.parse::<i32>().ok().map(i64::from)
//@ breaks "only at the end": (value + self.sum()?) ~> (value.rem_euclid(MODULUS) + self.sum()?)
//@ breaks "parentheses": let mut parser ~> if expression.matches('(').count() > 64 { return None; } let mut parser

fn edge(g: &mut Gen) -> impl Debug {
    let mut expression = g.pick("0|1|7|97|256|1000|5000000000");
    for _ in 0..g.size(0..6) {
        let shape = g.pick("E+N|E-N|N-E|E*N|E*-N|(E)|(E)*N|-(E)|EAN|NAE|NA(E)|-E");
        expression = shape.replace('N', &g.int(0..30).to_string()).replace('E', &expression);
    }
    if g.one_in(40) {
        expression = "(1+".repeat(70) + &expression + &")".repeat(70);
    }
    if g.one_in(3) {
        expression =
            g.pick("|()|(E|E)|+E|E*|EA|AE|E++1|E**2|(E)(2)|2(E)|(E)2|E/2|E+x|-").replace('E', &expression);
    }
    expression.replace('A', &AVERAGE.to_string())
}
