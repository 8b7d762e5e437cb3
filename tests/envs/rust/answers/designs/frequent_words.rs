//@ sort, then count the runs
pub fn frequent_words<'a>(words: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut sorted = words.to_vec();
    sorted.sort();
    let runs = sorted.chunk_by(|a, b| a == b).filter(|run| run.len() >= LEAST);
    let mut counts: Vec<_> = runs.map(|run| (run[0], run.len())).collect();
    counts.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    counts.truncate(MOST);
    counts
}
