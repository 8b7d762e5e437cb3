//! # Parse a port
//! Read the text, less surrounding whitespace, as an `i64`. Give `NotANumber` if it isn't one, `Reserved`
//! if it is below {LOWEST}, and `TooLarge` if it is above {HIGHEST}.
//@ easy train
//@ broken: .map_err(|_| PortError::NotANumber) ~>
//@ wrong: .trim() ~> .trim_start()

const LOWEST: i64 = 1024; // or 2000 or 3000
const HIGHEST: i64 = 9000; // or 8080 or 7000

#[derive(Debug, PartialEq)]
pub enum PortError {
    NotANumber,
    Reserved(i64),
    TooLarge(i64),
}

pub fn parse_port(text: &str) -> Result<u16, PortError> {
    let number: i64 = text.trim().parse().map_err(|_| PortError::NotANumber)?;
    match number {
        ..LOWEST => Err(PortError::Reserved(number)),
        LOWEST..=HIGHEST => Ok(number as u16),
        _ => Err(PortError::TooLarge(number)),
    }
}

fn input(g: &mut Gen) -> impl Debug {
    let number =
        if g.one_in(4) { [LOWEST, HIGHEST][g.size(0..2)] + g.int(-1..2) } else { g.int(-500..11000) };
    format!("{}{number}{}", g.pick("|| "), g.pick("||| | |x"))
}
