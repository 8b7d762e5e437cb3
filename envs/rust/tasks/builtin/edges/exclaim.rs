//@ breaks "{LONG} bytes": word.len() ~> word.chars().count()
//@ breaks "to every word": word.len() >= LONG ~> word.len() >= LONG && !word.ends_with(MARK)
//@ breaks "every word": words.iter_mut() ~> words.iter_mut().take(255)

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 9);
    g.words(count, 0..LONG + 3, "abé!?*")
}
