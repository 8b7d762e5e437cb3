//! # Split a list of names
//! Move the names into two lists, keeping their order: first those that contain {LETTER}, then the others.
//! Also return how many names there were.
//@ easy validation
//@ broken: (with, without, count) ~> (with, without, count.min(names.len()))
//@ wrong: name.contains ~> name.starts_with

const LETTER: char = 'a'; // or 'e' or 'n' or 'r'

pub fn split_names(names: Vec<String>) -> (Vec<String>, Vec<String>, usize) {
    let count = names.len();
    let (with, without) = names.into_iter().partition(|name| name.contains(LETTER));
    (with, without, count)
}

fn input(g: &mut Gen) -> impl Debug {
    g.words(1..5, 2..5, "aenrlo")
}
