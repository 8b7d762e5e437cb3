//! # Exclaim in place
//! Append {MARK} to every word that has at least {LONG} bytes, in place, and return how many words changed.
//@ easy train
//@ broken: words.iter_mut() ~> words.iter()
//@ wrong: >= LONG ~> > LONG

const MARK: char = '!'; // or '?' or '*'
const LONG: usize = 3; // or 4 or 5

pub fn exclaim(words: &mut [String]) -> usize {
    let mut changed = 0;
    for word in words.iter_mut() {
        if word.len() >= LONG {
            word.push(MARK);
            changed += 1;
        }
    }
    changed
}

fn check(mut words: Vec<String>) -> (usize, Vec<String>) {
    (exclaim(&mut words), words)
}

fn input(g: &mut Gen) -> impl Debug {
    g.words(1..5, 1..7, "aeinst")
}
