//! Parses a case's arguments from the text that `{:?}` prints for them.

pub struct Input {
    text: &'static str,
    at: usize,
}

impl Input {
    pub(crate) fn new(text: &'static str) -> Self {
        Input { text, at: 0 }
    }

    /// The next byte that is not a separator.
    fn peek(&mut self) -> u8 {
        let bytes = self.text.as_bytes();
        while matches!(bytes[self.at], b' ' | b',' | b'(' | b')') {
            self.at += 1;
        }
        bytes[self.at]
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += found as usize;
        found
    }

    fn word(&mut self) -> &'static str {
        self.peek();
        let (bytes, start) = (self.text.as_bytes(), self.at);
        while self.at < bytes.len() && !matches!(bytes[self.at], b' ' | b',' | b'(' | b')' | b']') {
            self.at += 1;
        }
        &self.text[start..self.at]
    }
}

trait Parse {
    fn parse(input: &mut Input) -> Self;
}

macro_rules! words {
    ($($kind:ty),*) => {$(
        impl Parse for $kind {
            fn parse(input: &mut Input) -> Self {
                input.word().parse().expect("a well-formed argument")
            }
        }
    )*};
}
words!(i64, u64, usize, bool);

impl Parse for String {
    fn parse(input: &mut Input) -> Self {
        input.take(b'"');
        let mut text = String::new();
        let mut rest = input.text[input.at..].chars();
        while let Some(next) = rest.next() {
            text.push(match next {
                '"' => break,
                '\\' => match rest.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some('r') => '\r',
                    Some(plain @ ('"' | '\\' | '\'')) => plain,
                    other => panic!("the escape {other:?} is not supported in an argument"),
                },
                plain => plain,
            });
        }
        input.at = input.text.len() - rest.as_str().len();
        text
    }
}

impl Parse for &'static str {
    fn parse(input: &mut Input) -> Self {
        <String as Parse>::parse(input).leak()
    }
}

impl<T: Parse> Parse for Vec<T> {
    fn parse(input: &mut Input) -> Self {
        input.take(b'[');
        let mut items = Vec::new();
        while !input.take(b']') {
            items.push(T::parse(input));
        }
        items
    }
}

impl<T: Parse> Parse for Option<T> {
    fn parse(input: &mut Input) -> Self {
        (input.word() == "Some").then(|| T::parse(input))
    }
}

impl<A: Parse, B: Parse> Parse for (A, B) {
    fn parse(input: &mut Input) -> Self {
        (A::parse(input), B::parse(input))
    }
}

impl<A: Parse, B: Parse, C: Parse> Parse for (A, B, C) {
    fn parse(input: &mut Input) -> Self {
        (A::parse(input), B::parse(input), C::parse(input))
    }
}

/// A type that a family's function may take. No implementation is generic, so all are compiled in advance.
pub trait Argument {
    fn read(input: &mut Input) -> Self;
}

macro_rules! arguments {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn read(input: &mut Input) -> Self {
                let argument = Parse::parse(input);
                crate::report::start_clock();
                argument
            }
        }
    )*};
}

macro_rules! lists {
    ($($item:ty),*) => {$(
        arguments!(Vec<$item>);
        impl Argument for &'static [$item] {
            fn read(input: &mut Input) -> Self {
                <Vec<$item>>::read(input).leak()
            }
        }
    )*};
}

arguments!(i64, u64, usize, bool, String, &'static str);
lists!(i64, u64, usize, String, &'static str, Option<i64>, Vec<i64>);
lists!((i64, i64), (usize, usize), (usize, i64), (&'static str, i64), (String, i64));
lists!((&'static str, &'static str), (i64, i64, i64), (usize, usize, i64));
