pub fn frequent_words<'a>(words: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for &word in words {
        match counts.iter_mut().find(|entry| entry.0 == word) {
            Some(entry) => entry.1 += 1,
            None => counts.push((word, 1)),
        }
    }
    counts.retain(|entry| entry.1 >= LEAST);
    counts.sort_by_key(|&(word, count)| (usize::MAX - count, word));
    counts.truncate(MOST);
    counts
}
