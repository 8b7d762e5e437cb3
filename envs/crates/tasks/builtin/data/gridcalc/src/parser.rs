//! Building the tree of a formula from its tokens.
//!
//! ```text
//! expression = operand { operator operand }
//! operand    = "-" operand | number | text | "(" expression ")"
//!            | word "(" [ expression { "," expression } ] ")"
//!            | "TRUE" | "FALSE" | reference [ ":" reference ]
//! ```
//!
//! The first token that does not fit is [`SyntaxError::Unexpected`], and running out
//! of tokens is [`SyntaxError::UnexpectedEnd`].

use std::collections::VecDeque;

use crate::lexer::{tokenize, Token};
use crate::{Expr, Operator, Reference};

/// A fault in a formula. Offsets count bytes from 0, after any leading `=` of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyntaxError {
    /// No token can be read at this offset. This is found before any other fault.
    BadToken(usize),
    /// The token that starts at this offset does not fit.
    Unexpected(usize),
    /// The formula stops too early.
    UnexpectedEnd,
}

/// The tokens that have not been used yet, each after its offset.
struct Parser {
    tokens: VecDeque<(usize, Token)>,
}

impl Parser {
    /// Takes the next token with its offset, or fails if there is none.
    fn take(&mut self) -> Result<(usize, Token), SyntaxError> {
        self.tokens.pop_front().ok_or(SyntaxError::UnexpectedEnd)
    }

    /// Takes the next token only if it is this mark, and tells whether it was.
    fn eat(&mut self, mark: char) -> bool {
        let found = matches!(self.tokens.front(), Some((_, Token::Mark(next))) if *next == mark);
        if found {
            self.tokens.pop_front();
        }
        found
    }

    /// Takes the next token, which must be this mark.
    fn expect(&mut self, mark: char) -> Result<(), SyntaxError> {
        let (at, token) = self.take()?;
        if token == Token::Mark(mark) {
            Ok(())
        } else {
            Err(SyntaxError::Unexpected(at))
        }
    }

    /// Reads an expression, stopping before any operator with a precedence below `least`.
    fn expression(&mut self, least: u8) -> Result<Expr, SyntaxError> {
        let mut left = self.operand()?;
        while let Some(&(_, Token::Operator(operator))) = self.tokens.front() {
            if operator.precedence() < least {
                break;
            }
            self.take()?;
            let right = self.expression(operator.precedence() + 1)?;
            left = Expr::Binary(operator, Box::new(left), Box::new(right));
        }
        Ok(left)
    }

    /// Reads an operand.
    fn operand(&mut self) -> Result<Expr, SyntaxError> {
        match self.take()? {
            (_, Token::Operator(Operator::Subtract)) => Ok(Expr::Negate(Box::new(self.operand()?))),
            (_, Token::Number(number)) => Ok(Expr::Number(number)),
            (_, Token::Text(text)) => Ok(Expr::Text(text)),
            (_, Token::Mark('(')) => {
                let inner = self.expression(1)?;
                self.expect(')')?;
                Ok(inner)
            }
            (at, Token::Word(word)) => self.after_word(at, word),
            (at, _) => Err(SyntaxError::Unexpected(at)),
        }
    }

    /// Reads the rest of an operand whose first token, the word at offset `at`, has
    /// been taken: a call, a boolean, a cell or a range.
    fn after_word(&mut self, at: usize, word: String) -> Result<Expr, SyntaxError> {
        if self.eat('(') {
            return Ok(Expr::Call(word, self.arguments()?));
        }
        if word == "TRUE" || word == "FALSE" {
            return Ok(Expr::Bool(word == "TRUE"));
        }
        let first = Reference::parse(&word).ok_or(SyntaxError::Unexpected(at))?;
        if !self.eat(':') {
            return Ok(Expr::Cell(first));
        }
        let (at, token) = self.take()?;
        let second = match token {
            Token::Word(word) => Reference::parse(&word),
            _ => None,
        };
        Ok(Expr::Range(
            first,
            second.ok_or(SyntaxError::Unexpected(at))?,
        ))
    }

    /// Reads a call's arguments and its `)`, after its `(` has been taken.
    fn arguments(&mut self) -> Result<Vec<Expr>, SyntaxError> {
        if self.eat(')') {
            return Ok(Vec::new());
        }
        let mut arguments = vec![self.expression(1)?];
        while self.eat(',') {
            arguments.push(self.expression(1)?);
        }
        self.expect(')')?;
        Ok(arguments)
    }
}

/// Reads a formula without its leading `=`. It must be exactly one expression.
pub fn parse(formula: &str) -> Result<Expr, SyntaxError> {
    let mut parser = Parser {
        tokens: tokenize(formula)?.into(),
    };
    let expr = parser.expression(1)?;
    match parser.tokens.front() {
        Some(&(at, _)) => Err(SyntaxError::Unexpected(at)),
        None => Ok(expr),
    }
}
