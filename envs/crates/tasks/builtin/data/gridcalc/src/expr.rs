//! The tree of a formula.

use std::fmt;

use crate::{Area, Reference};

/// An operator between two operands. All of them group from the left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// `=`
    Equal,
    /// `<>`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `&`
    Join,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `^`
    Power,
}

impl Operator {
    /// Every operator.
    pub const ALL: [Operator; 12] = [
        Operator::Equal,
        Operator::NotEqual,
        Operator::Less,
        Operator::LessOrEqual,
        Operator::Greater,
        Operator::GreaterOrEqual,
        Operator::Join,
        Operator::Add,
        Operator::Subtract,
        Operator::Multiply,
        Operator::Divide,
        Operator::Power,
    ];

    /// Returns the symbol that the variant documents.
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Equal => "=",
            Operator::NotEqual => "<>",
            Operator::Less => "<",
            Operator::LessOrEqual => "<=",
            Operator::Greater => ">",
            Operator::GreaterOrEqual => ">=",
            Operator::Join => "&",
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Power => "^",
        }
    }

    /// Returns how tightly the operator binds: 1 for comparisons, 2 for `&`, 3 for `+`
    /// and `-`, 4 for `*` and `/`, and 5 for `^`.
    pub fn precedence(self) -> u8 {
        match self {
            Operator::Power => 5,
            Operator::Multiply | Operator::Divide => 4,
            Operator::Add | Operator::Subtract => 3,
            Operator::Join => 2,
            _ => 1,
        }
    }
}

/// A formula or a part of one.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    /// A number.
    Number(f64),
    /// Text in quotes.
    Text(String),
    /// `TRUE` or `FALSE`.
    Bool(bool),
    /// One cell.
    Cell(Reference),
    /// A rectangle, by two opposite corners as they were written.
    Range(Reference, Reference),
    /// A cell or range that was shifted off the sheet.
    Lost,
    /// A leading minus, which binds more tightly than every operator.
    Negate(Box<Expr>),
    /// An operator with its left and right operand.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// A function's name in upper case, and its arguments.
    Call(String, Vec<Expr>),
}

impl Expr {
    /// Returns the area of every cell and range in the formula, from left to right.
    pub fn areas(&self) -> Vec<Area> {
        match self {
            Expr::Cell(cell) => vec![Area::new(cell.address, cell.address)],
            Expr::Range(a, b) => vec![Area::new(a.address, b.address)],
            Expr::Negate(inner) => inner.areas(),
            Expr::Binary(_, left, right) => [left.areas(), right.areas()].concat(),
            Expr::Call(_, arguments) => arguments.iter().flat_map(Expr::areas).collect(),
            _ => Vec::new(),
        }
    }

    /// Returns the formula with all references shifted. A cell, or a range with either
    /// corner, that leaves the sheet becomes [`Expr::Lost`].
    pub fn shifted(&self, rows: i32, columns: i32) -> Expr {
        let shift = |expr: &Expr| expr.shifted(rows, columns);
        match self {
            Expr::Cell(cell) => cell.shifted(rows, columns).map_or(Expr::Lost, Expr::Cell),
            Expr::Range(a, b) => match (a.shifted(rows, columns), b.shifted(rows, columns)) {
                (Some(a), Some(b)) => Expr::Range(a, b),
                _ => Expr::Lost,
            },
            Expr::Negate(inner) => Expr::Negate(Box::new(shift(inner))),
            Expr::Binary(operator, left, right) => {
                Expr::Binary(*operator, Box::new(shift(left)), Box::new(shift(right)))
            }
            Expr::Call(name, arguments) => {
                Expr::Call(name.clone(), arguments.iter().map(shift).collect())
            }
            other => other.clone(),
        }
    }

    /// Returns the formula's text, in parentheses if it is a binary expression whose
    /// operator has a precedence below `least`.
    fn operand(&self, least: u8) -> String {
        match self {
            Expr::Binary(operator, ..) if operator.precedence() < least => format!("({self})"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Expr {
    /// Writes the formula without a leading `=`, without spaces, and with only the
    /// parentheses that are needed to read back the same tree. Quotes within text are
    /// doubled, booleans are in upper case, and [`Expr::Lost`] is `#REF!`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Number(number) => write!(f, "{number}"),
            Expr::Text(text) => write!(f, "\"{}\"", text.replace('"', "\"\"")),
            Expr::Bool(flag) => f.write_str(if *flag { "TRUE" } else { "FALSE" }),
            Expr::Cell(cell) => write!(f, "{cell}"),
            Expr::Range(a, b) => write!(f, "{a}:{b}"),
            Expr::Lost => f.write_str("#REF!"),
            Expr::Negate(inner) => write!(f, "-{}", inner.operand(u8::MAX)),
            Expr::Binary(operator, left, right) => {
                let level = operator.precedence();
                write!(
                    f,
                    "{}{}{}",
                    left.operand(level),
                    operator.symbol(),
                    right.operand(level + 1)
                )
            }
            Expr::Call(name, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(Expr::to_string).collect();
                write!(f, "{name}({})", arguments.join(","))
            }
        }
    }
}
