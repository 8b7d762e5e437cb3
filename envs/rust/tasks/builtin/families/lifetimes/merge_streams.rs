//! # Merge borrowed streams
//! `merge` lazily merges sorted streams of borrowed words into one sorted stream. It yields each word at
//! most {COPIES} times, with the index of the stream that it came from; among equal words, lower streams go
//! first. A stream may be endless.
//@ expert train
//@ broken: from_fn(move || ~> from_fn(||
//@ wrong: copies <= COPIES ~> copies <= COPIES + index.min(1)
//@ requires laziness: `merge` must be lazy: a stream may be endless, so read it only as far as the words that are asked for
//@ requires borrowing: the words must be the borrowed ones, not copies

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const COPIES: usize = 1; // or 2 or 3

pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

pub fn merge<'a>(mut streams: Vec<Stream<'a, &'a str>>) -> Stream<'a, (&'a str, usize)> {
    let mut heads = BinaryHeap::new();
    for (index, stream) in streams.iter_mut().enumerate() {
        if let Some(word) = stream.next() {
            heads.push(Reverse((word, index)));
        }
    }
    let mut last = None;
    let mut copies = 0;
    Box::new(std::iter::from_fn(move || loop {
        let Reverse((word, index)) = heads.pop()?;
        if let Some(next) = streams[index].next() {
            heads.push(Reverse((next, index)));
        }
        if last.replace(word) != Some(word) {
            copies = 0;
        }
        copies += 1;
        if copies <= COPIES {
            return Some((word, index));
        }
    }))
}

fn check<'a>(lines: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut streams: Vec<Stream<&str>> = Vec::new();
    for line in lines {
        streams.push(Box::new(line.split_whitespace()));
    }
    merge(streams).take(9).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(2..5, |g| {
        let mut words = g.picks(0..6, "a|b|c|d");
        words.sort();
        words.join(" ")
    })
}

fn probe_laziness() -> bool {
    // Two streams of the same 100 words, after which both repeat the last for ever.
    let text: String = (100..200).map(|number| number.to_string()).collect();
    let count_pulls = |wanted: usize| {
        let (text, pulls) = (text.as_str(), std::cell::Cell::new(0));
        let make_stream = || {
            let (pulls, mut at) = (&pulls, 0);
            Box::new(std::iter::from_fn(move || {
                assert!(pulls.replace(pulls.get() + 1) < 1000, "an endless stream is read to its end");
                at += 1;
                Some(&text[3 * at.min(100) - 3..][..3])
            }))
        };
        let mut merged = merge(vec![make_stream(), make_stream()]);
        for _ in 0..wanted {
            merged.next().expect("the streams have more words");
        }
        pulls.get()
    };
    // Each stream may be read a few words ahead.
    let copies = COPIES.min(2);
    count_pulls(0) <= 10 && count_pulls(5 * copies) <= 20 && count_pulls(99 * copies + 1) <= 210
}

fn probe_borrowing() -> bool {
    let text = String::from("ant bee");
    let mut merged = merge(vec![Box::new(text.split_whitespace())]);
    merged.next().is_none_or(|(word, _)| borrows(word, &text))
}
