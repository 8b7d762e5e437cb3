pub fn frequent_words<'a>(words: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut sorted = words.to_vec();
    sorted.sort();
    let mut counted: Vec<_> = sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
    counted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counted.into_iter().take_while(|&(_, count)| count >= LEAST).take(MOST).collect()
}
