//! # Fields of a record
//! `Fields` yields the parts of a text between {SEPARATOR} characters, borrowed from it and trimmed of
//! spaces. It skips parts that are then empty.
//@ normal train
//@ broken: type Item = &'a str ~> type Item = &str
//@ wrong: let field = field.trim(); ~> let field = field.trim_end();
//@ requires iterator: `Fields` must yield the parts as an `Iterator`
//@ requires borrowing: the parts must be borrowed from the text, not copied

const SEPARATOR: char = ','; // or ';' or '/'

pub struct Fields<'a> {
    pub rest: &'a str,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while !self.rest.is_empty() {
            let (field, rest) = self.rest.split_once(SEPARATOR).unwrap_or((self.rest, ""));
            self.rest = rest;
            let field = field.trim();
            if !field.is_empty() {
                return Some(field);
            }
        }
        None
    }
}

fn check(text: &str) -> Vec<&str> {
    Fields { rest: text }.collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.text(4..16, "abcd  ,;/")
}

fn probe_iterator() -> bool {
    let text = format!("ab{SEPARATOR}cd");
    let called: Vec<&str> = Fields { rest: &text }.collect();
    Vec::from_iter(Fields { rest: &text }) == called
}

fn probe_borrowing() -> bool {
    let text = format!(" ab {SEPARATOR}cd");
    let parts: Vec<&str> = Fields { rest: &text }.collect();
    parts.iter().all(|part| borrows(part, &text))
}
