//@ breaks "{SHORTEST} bytes": word.len() ~> word.chars().count()
//@ breaks "each line once": numbers.last() != Some(&number) ~> true
//@ breaks "the line numbers": .zip(text) ~> .zip(text.iter().filter(|line| !line.is_empty()))
//@ breaks "with a prefix": word.starts_with(prefix) ~> word.contains(prefix)
//@ mistypes "outlive the index": -> Vec<(&'a str, Vec<usize>)> ~> -> Vec<(&str, Vec<usize>)>
//@ breaks "with a prefix": word.starts_with(prefix) ~> word.starts_with(&prefix.to_lowercase())
//@ breaks "the line numbers": numbers.push(number); ~> numbers.push(number % 256);

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 7);
    (g.list(count, |g| g.picks(0..6, "|a|an|ant|ants|ban|é|aé|ant,").join(" ")), g.pick("||a|an|ant|n|é|z|A"))
}
