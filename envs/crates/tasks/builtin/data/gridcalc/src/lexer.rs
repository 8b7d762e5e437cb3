//! Splitting a formula into tokens.

use crate::{Operator, SyntaxError};

/// A piece of a formula.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Token {
    /// A longest run of digits and dots, which must read as a number.
    Number(f64),
    /// Text between double quotes, in which two double quotes stand for one.
    Text(String),
    /// An ASCII letter or `$`, and then any of those and digits; kept in upper case.
    Word(String),
    /// The longest symbol of an operator that fits.
    Operator(Operator),
    /// One of `(`, `)`, `,` and `:`.
    Mark(char),
}

/// Reads the text token at the start of `input`, which is its opening quote. Returns
/// the content and the token's length in bytes, or `None` if it is never closed.
fn quoted(input: &str) -> Option<(String, usize)> {
    let mut end = 1;
    loop {
        end += input[end..].find('"')? + 1;
        if !input[end..].starts_with('"') {
            return Some((input[1..end - 1].replace("\"\"", "\""), end));
        }
        end += 1;
    }
}

/// Reads the token at the very start of `input`, and returns it with its length in
/// bytes. Returns `None` if no valid token starts there.
fn next_token(input: &str) -> Option<(Token, usize)> {
    let run = |allowed: fn(char) -> bool| input.find(|c| !allowed(c)).unwrap_or(input.len());
    match input.chars().next()? {
        '"' => quoted(input).map(|(text, len)| (Token::Text(text), len)),
        mark @ ('(' | ')' | ',' | ':') => Some((Token::Mark(mark), 1)),
        '0'..='9' | '.' => {
            let len = run(|c| c.is_ascii_digit() || c == '.');
            Some((Token::Number(input[..len].parse().ok()?), len))
        }
        'a'..='z' | 'A'..='Z' | '$' => {
            let len = run(|c| c.is_ascii_alphanumeric() || c == '$');
            Some((Token::Word(input[..len].to_ascii_uppercase()), len))
        }
        _ => Operator::ALL
            .into_iter()
            .filter(|operator| input.starts_with(operator.symbol()))
            .map(|operator| (Token::Operator(operator), operator.symbol().len()))
            .max_by_key(|(_, len)| *len),
    }
}

/// Returns every token after the byte offset at which it starts, skipping whitespace.
/// Where no token can be read, fails with [`SyntaxError::BadToken`] at that offset.
pub(crate) fn tokenize(formula: &str) -> Result<Vec<(usize, Token)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = formula.trim_start();
    while !rest.is_empty() {
        let at = formula.len() - rest.len();
        let (token, len) = next_token(rest).ok_or(SyntaxError::BadToken(at))?;
        tokens.push((at, token));
        rest = rest[len..].trim_start();
    }
    Ok(tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubled_quotes_stay_inside_the_text() {
        assert_eq!(quoted(r#""a""b" & c"#), Some(("a\"b".to_string(), 6)));
        assert_eq!(quoted(r#""a"""#), None);
    }

    #[test]
    fn tokens_know_their_offsets() {
        assert_eq!(
            tokenize(" a1<= .5"),
            Ok(vec![
                (1, Token::Word("A1".into())),
                (3, Token::Operator(Operator::LessOrEqual)),
                (6, Token::Number(0.5))
            ])
        );
    }
}
