//! # The longer label
//! Strip every leading and trailing {PAD} from both labels, and return the longer of what is left, borrowed
//! from its argument. On a tie return the first.
//@ easy train
//@ broken: second: &'a str ~> second: &str
//@ wrong: second.trim_matches ~> second.trim_start_matches
//@ requires borrowing: the result must be borrowed from its argument, not copied

const PAD: char = '_'; // or '-' or '.'

pub fn longer_label<'a>(first: &'a str, second: &'a str) -> &'a str {
    let first = first.trim_matches(PAD);
    let second = second.trim_matches(PAD);
    if second.len() > first.len() {
        second
    } else {
        first
    }
}

fn input(g: &mut Gen) -> impl Debug {
    (g.text(1..8, "abc__--.."), g.text(2..9, "xyz__--.."))
}

fn probe_borrowing() -> bool {
    let (short, long) = (format!("{PAD}a"), format!("{PAD}xyz{PAD}"));
    let is_borrowed = |label| borrows(label, &short) || borrows(label, &long);
    is_borrowed(longer_label(&short, &long)) && is_borrowed(longer_label(&long, &short))
}
