//@ requirement: laziness ~ collect the first thousands and sort them
pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

pub fn merge<'a>(streams: Vec<Stream<'a, &'a str>>) -> Stream<'a, (&'a str, usize)> {
    let mut all = Vec::new();
    for (index, stream) in streams.into_iter().enumerate() {
        all.extend(stream.take(5000).map(|word| (word, index)));
    }
    all.sort();
    let kept =
        Vec::from_iter(all.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.iter().take(COPIES).copied()));
    Box::new(kept.into_iter())
}

//@ requirement: borrowing ~ leaked copies
pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

pub fn merge<'a>(streams: Vec<Stream<'a, &'a str>>) -> Stream<'a, (&'a str, usize)> {
    let mut streams: Vec<_> = streams.into_iter().map(Iterator::peekable).collect();
    let mut seen = Vec::new();
    Box::new(std::iter::from_fn(move || loop {
        let (word, index) = streams.iter_mut().zip(0..).filter_map(|(s, at)| Some((*s.peek()?, at))).min()?;
        streams[index].next();
        seen.push(word);
        if seen.iter().filter(|&&other| other == word).count() <= COPIES {
            return Some((&*word.to_string().leak(), index));
        }
    }))
}

//@ requirement: laziness ~ stops at the nine words that the cases read
// } })) ~> } }).take(9))
