//! # Split a list of names
//! Move the names into two lists, keeping their order: first those that contain {LETTER}, then the others.
//! Also return how many names there were.
//@ easy validation
//@ broken: (with, without, count) ~> (with, without, count.min(names.len()))
//@ wrong: name.contains ~> name.starts_with
//@ requires moving: the names must be moved into the two lists, not copied

const LETTER: char = 'a'; // or 'e' or 'n' or 'r'

pub fn split_names(names: Vec<String>) -> (Vec<String>, Vec<String>, usize) {
    let count = names.len();
    let (with, without) = names.into_iter().partition(|name| name.contains(LETTER));
    (with, without, count)
}

fn input(g: &mut Gen) -> impl Debug {
    g.words(1..5, 2..5, "aenrlo")
}

fn probe_moving() -> bool {
    let names = vec![format!("x{LETTER}"), String::from("y"), format!("{LETTER}z")];
    let mut places = Vec::new();
    for name in &names {
        places.push((name.clone(), name.as_ptr()));
    }
    let (with, without, _) = split_names(names);
    with.iter().chain(&without).all(|name| places.contains(&(name.clone(), name.as_ptr())))
}
