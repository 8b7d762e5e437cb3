//@ peekable streams
pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

pub fn merge<'a>(streams: Vec<Stream<'a, &'a str>>) -> Stream<'a, (&'a str, usize)> {
    let mut streams: Vec<_> = streams.into_iter().map(Iterator::peekable).collect();
    let merged = std::iter::from_fn(move || {
        let (_, index) = streams.iter_mut().zip(0..).filter_map(|(s, at)| Some((*s.peek()?, at))).min()?;
        Some((streams[index].next()?, index))
    });
    let mut run = ("", 0);
    Box::new(merged.filter(move |&(word, _)| {
        run = (word, if run.0 == word { run.1 + 1 } else { 1 });
        run.1 <= COPIES
    }))
}
