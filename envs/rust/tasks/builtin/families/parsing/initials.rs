//! # Initials
//! Take the first character of each whitespace-separated word that has at least {SHORTEST} characters, in
//! ASCII upper case, and put {AFTER} after each.
//@ easy train
//@ broken: result.push(AFTER) ~> result.push_str(AFTER)
//@ wrong: word.chars().count() ~> word.len()

const SHORTEST: usize = 2; // or 3 or 4
const AFTER: char = '.'; // or '/'

pub fn initials(name: &str) -> String {
    let mut result = String::new();
    for word in name.split_whitespace().filter(|word| word.chars().count() >= SHORTEST) {
        result.extend(word.chars().next().map(|first| first.to_ascii_uppercase()));
        result.push(AFTER);
    }
    result
}

fn input(g: &mut Gen) -> impl Debug {
    g.words(2..6, 1..6, "abmRéé").join(&g.pick(" | |  "))
}
