//! # A calculator
//! Evaluate an expression of non-negative integers, `+`, `-`, `*`, parentheses, a prefix `-`, and
//! {AVERAGE}, which gives half the sum of its operands, rounded down. From the tightest: prefix `-`, then
//! `*`, then `+` and `-`, then {AVERAGE}; all binary operators group to the left. There are no spaces.
//! Return the value modulo {MODULUS}, not negative and taken only at the end, or `None` if the expression
//! is malformed.
//@ expert train
//@ broken: fn eat(&mut self ~> fn eat(&self
//@ wrong: value -= self.product()? ~> value -= self.sum()?

const AVERAGE: char = '@'; // or '~'
const MODULUS: i64 = 1000; // or 97 or 256

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn average(&mut self) -> Option<i64> {
        let mut value = self.sum()?;
        while self.eat(AVERAGE) {
            value = (value + self.sum()?).div_euclid(2);
        }
        Some(value)
    }

    fn sum(&mut self) -> Option<i64> {
        let mut value = self.product()?;
        loop {
            if self.eat('+') {
                value += self.product()?;
            } else if self.eat('-') {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self) -> Option<i64> {
        let mut value = self.atom()?;
        while self.eat('*') {
            value *= self.atom()?;
        }
        Some(value)
    }

    fn atom(&mut self) -> Option<i64> {
        if self.eat('-') {
            return Some(-self.atom()?);
        }
        if self.eat('(') {
            let value = self.average()?;
            return self.eat(')').then_some(value);
        }
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok()
    }
}

pub fn evaluate(expression: &str) -> Option<i64> {
    let mut parser = Parser { rest: expression };
    let value = parser.average()?;
    parser.rest.is_empty().then_some(value.rem_euclid(MODULUS))
}

fn input(g: &mut Gen) -> impl Debug {
    let mut text = g.int(0..30).to_string();
    for _ in 0..g.size(2..7) {
        text = g
            .pick("E+N|E-N|N-E|E*N|(E)*N|N-(E)|EAN|NAE|-E")
            .replace('N', &g.int(0..20).to_string())
            .replace('E', &text);
    }
    text.replace('A', &AVERAGE.to_string()) + &g.pick("||||||||||||+|)|(")
}
