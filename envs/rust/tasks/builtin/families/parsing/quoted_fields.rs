//! # Quoted fields
//! Split a line at each {SEPARATOR} that is outside quotes. A {QUOTE} opens or closes a quoted stretch and
//! is dropped, but inside a stretch two in a row stand for one. Return `None` if a stretch is never closed.
//@ hard train
//@ broken: fields.push(std::mem::take(&mut field)) ~> fields.push(field)
//@ wrong: SEPARATOR if !quoted ~> SEPARATOR

const SEPARATOR: char = ','; // or ';'
const QUOTE: char = '$'; // or '%' or '^'

pub fn split_fields(line: &str) -> Option<Vec<String>> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut quoted = false;
    let mut rest = line.chars().peekable();
    while let Some(symbol) = rest.next() {
        match symbol {
            QUOTE if quoted && rest.next_if_eq(&QUOTE).is_some() => field.push(QUOTE),
            QUOTE => quoted = !quoted,
            SEPARATOR if !quoted => fields.push(std::mem::take(&mut field)),
            other => field.push(other),
        }
    }
    fields.push(field);
    (!quoted).then_some(fields)
}

fn input(g: &mut Gen) -> impl Debug {
    g.picks(1..5, "a|bc||QxQ|Qy,zQ|Qp;qQ|QaQQbQ|QQ|dQ,;Qe|Qf")
        .join(&g.pick(",|;"))
        .replace('Q', &QUOTE.to_string())
}
