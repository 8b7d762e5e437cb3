//! # A stack machine
//! Run the whitespace-separated program. A number is pushed; `+`, `-` and `/` pop the right operand, then
//! the left, and push the result (`/` rounds toward zero); `dup` repeats the top. Any other word is an
//! error, as is a stack of more than {DEPTH} values. Return the final stack, or the first error.
//@ hard train
//@ broken: impl From<ParseIntError> for Fault ~> impl From<std::num::ParseFloatError> for Fault
//@ wrong: (right, left) ~> (left, right)

use std::num::ParseIntError;

const DEPTH: usize = 3; // or 4 or 5

#[derive(Debug, PartialEq)]
pub enum Fault {
    Underflow,
    Overflow,
    DivisionByZero,
    UnknownWord,
}

impl From<ParseIntError> for Fault {
    fn from(_: ParseIntError) -> Self {
        Fault::UnknownWord
    }
}

fn pop(stack: &mut Vec<i64>) -> Result<i64, Fault> {
    stack.pop().ok_or(Fault::Underflow)
}

pub fn run(program: &str) -> Result<Vec<i64>, Fault> {
    let mut stack = Vec::new();
    for word in program.split_whitespace() {
        let value = match word {
            "dup" => *stack.last().ok_or(Fault::Underflow)?,
            "+" | "-" | "/" => {
                let (right, left) = (pop(&mut stack)?, pop(&mut stack)?);
                match word {
                    "+" => left + right,
                    "-" => left - right,
                    _ => left.checked_div(right).ok_or(Fault::DivisionByZero)?,
                }
            }
            number => number.parse()?,
        };
        if stack.len() == DEPTH {
            return Err(Fault::Overflow);
        }
        stack.push(value);
    }
    Ok(stack)
}

fn input(g: &mut Gen) -> impl Debug {
    format!("{} {}", g.int(0..50), g.picks(2..7, "7|-3|12|dup|5 -|2 /|9 +|4 -|-|+|/|0|3 /|0 /|x1").join(" "))
}
