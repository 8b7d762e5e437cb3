//@ breaks "into one sorted stream": heads.push(Reverse((word, index))); } ~> heads.push(Reverse((word, index))); } else { break; }
//@ breaks "at most {COPIES} times": last.replace(word) != Some(word) ~> last.replace((word, index)) != Some((word, index))
//@ breaks "the index of the stream": return Some((word, index)) ~> return Some((word, index.min(2)))
//@ breaks "may be endless": let mut heads ~> streams = streams.into_iter().map(|stream| Box::new(stream.collect::<Vec<_>>().into_iter()) as Stream<&str>).collect(); let mut heads

fn edge(g: &mut Gen) -> impl Debug {
    g.list(0..7, |g| {
        let mut words = g.picks(0..6, "a|a|a|ab|abc|b|ba|z");
        words.sort();
        words.join(" ")
    })
}
