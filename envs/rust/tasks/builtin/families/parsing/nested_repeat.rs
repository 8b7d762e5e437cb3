//! # Nested repeats
//! In a text, a count followed by `(`, a text and `)` stands for that text so many times; without a count,
//! for {DEFAULT} times. Repeats nest, and lower-case letters stand for themselves. Return the length of the
//! expanded text and its letter at `index`, if it has one. The text is well formed, but its expansion may
//! be far too long to build.
//@ expert test
//@ broken: Repeat(u64, Vec<Piece>) ~> Repeat(u64, [Piece])
//@ wrong: letter_at(inner, index % length(inner)) ~> letter_at(inner, index)
//@ size: its expansion may be far too long to build

use std::str::Chars;

const DEFAULT: u64 = 2; // or 1 or 3 or 4

enum Piece {
    Letter(char),
    Repeat(u64, Vec<Piece>),
}

fn pieces(rest: &mut Chars) -> Vec<Piece> {
    let mut found = Vec::new();
    let mut count: Option<u64> = None;
    while let Some(symbol) = rest.next() {
        match (symbol, symbol.to_digit(10)) {
            (_, Some(digit)) => count = Some(count.unwrap_or(0) * 10 + u64::from(digit)),
            ('(', _) => found.push(Piece::Repeat(count.take().unwrap_or(DEFAULT), pieces(rest))),
            (')', _) => break,
            (letter, _) => found.push(Piece::Letter(letter)),
        }
    }
    found
}

fn size(piece: &Piece) -> u64 {
    match piece {
        Piece::Letter(_) => 1,
        Piece::Repeat(times, inner) => times * length(inner),
    }
}

fn length(pieces: &[Piece]) -> u64 {
    pieces.iter().map(size).sum()
}

fn letter_at(pieces: &[Piece], mut index: u64) -> Option<char> {
    for piece in pieces {
        if index < size(piece) {
            return match piece {
                Piece::Letter(letter) => Some(*letter),
                Piece::Repeat(_, inner) => letter_at(inner, index % length(inner)),
            };
        }
        index -= size(piece);
    }
    None
}

pub fn expanded(text: &str, index: u64) -> (u64, Option<char>) {
    let pieces = pieces(&mut text.chars());
    (length(&pieces), letter_at(&pieces, index))
}

fn input(g: &mut Gen) -> impl Debug {
    let mut text = g.text(1..3, "abc");
    for _ in 0..g.size(1..5) {
        text = g.pick("2(T)|3(Td)|(T)|e(T)|T12(f)|gT|0(h)T").replace('T', &text);
    }
    (text, g.int(0..14))
}

fn large(g: &mut Gen) -> impl Debug {
    ("99(a5000000000(b9(c9(d99(ef)g)h)))", g.int(5_000_000_000_000_000..8_000_000_000_000_000))
}
