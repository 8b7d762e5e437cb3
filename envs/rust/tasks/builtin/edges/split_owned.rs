//@ breaks "contain {LETTER}": name.contains ~> name.to_lowercase().contains
//@ breaks "keeping their order": names.into_iter() ~> names.into_iter().rev()
//@ breaks "how many names": names.len() ~> names.iter().collect::<std::collections::BTreeSet<_>>().len()

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 12);
    g.words(count, 0..4, "aenrAENRé")
}
