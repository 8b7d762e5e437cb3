//! What cells hold, and how one kind of value stands in for another.

use std::cmp::Ordering;

/// Why a formula has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CellError {
    /// A division by zero.
    DivZero,
    /// A value of the wrong kind.
    Value,
    /// A reference that has left the sheet.
    Ref,
    /// An unknown function.
    Name,
    /// The wrong number of arguments.
    Arguments,
    /// A result that is infinite or not a number.
    Number,
    /// A cell that depends on itself.
    Cycle,
}

/// The content of a cell or the result of a formula.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A cell with nothing in it.
    Empty,
    /// A finite number.
    Number(f64),
    /// Any text.
    Text(String),
    /// `TRUE` or `FALSE`.
    Bool(bool),
    /// A formula that failed.
    Error(CellError),
}

/// Reads a finite decimal number, ignoring spaces around it.
fn parse_number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

impl Value {
    /// Reads what a user typed. No text is `Empty`, `TRUE` and `FALSE` in any case are
    /// booleans, a finite number (spaces around it allowed) is a number, and anything
    /// else is text as it stands.
    pub fn from_input(text: &str) -> Value {
        match text.to_ascii_uppercase().as_str() {
            "" => Value::Empty,
            "TRUE" => Value::Bool(true),
            "FALSE" => Value::Bool(false),
            _ => parse_number(text).map_or_else(|| Value::Text(text.to_string()), Value::Number),
        }
    }

    /// Wraps the result of arithmetic, or fails with [`CellError::Number`] if it is
    /// not finite. Negative zero becomes zero.
    pub(crate) fn finite(number: f64) -> Result<Value, CellError> {
        if number.is_finite() {
            Ok(Value::Number(number + 0.0))
        } else {
            Err(CellError::Number)
        }
    }

    /// Converts to a number. `Empty` and `FALSE` are 0, and `TRUE` is 1. Text must read
    /// as a number or gives [`CellError::Value`]. An error gives itself.
    pub fn to_number(&self) -> Result<f64, CellError> {
        match self {
            Value::Empty => Ok(0.0),
            Value::Number(number) => Ok(*number),
            Value::Text(text) => parse_number(text).ok_or(CellError::Value),
            Value::Bool(flag) => Ok(f64::from(*flag)),
            Value::Error(error) => Err(*error),
        }
    }

    /// Converts to text. `Empty` is no text, a number is as Rust's `Display` writes it
    /// (`2`, `0.5`), and a boolean is `TRUE` or `FALSE`. An error gives itself.
    pub fn to_text(&self) -> Result<String, CellError> {
        match self {
            Value::Empty => Ok(String::new()),
            Value::Number(number) => Ok(number.to_string()),
            Value::Text(text) => Ok(text.clone()),
            Value::Bool(flag) => Ok(flag.to_string().to_uppercase()),
            Value::Error(error) => Err(*error),
        }
    }

    /// Converts to a boolean. All text gives [`CellError::Value`] and an error gives
    /// itself. Other values are true unless they convert to the number 0.
    pub fn to_bool(&self) -> Result<bool, CellError> {
        match self {
            Value::Text(_) => Err(CellError::Value),
            other => Ok(other.to_number()? != 0.0),
        }
    }

    /// Orders two values, or returns the first that is an error.
    ///
    /// Numbers come before text, and text before booleans. Text is compared in lower
    /// case, and `FALSE` comes before `TRUE`. `Empty` counts as 0, no text or `FALSE`,
    /// whichever is of the other value's kind, and equals itself.
    pub fn compare(&self, other: &Value) -> Result<Ordering, CellError> {
        use Value::{Bool, Empty, Error, Number, Text};
        Ok(match (self, other) {
            (Error(error), _) | (_, Error(error)) => return Err(*error),
            (Text(_), Text(_) | Empty) | (Empty, Text(_)) => self
                .to_text()?
                .to_lowercase()
                .cmp(&other.to_text()?.to_lowercase()),
            (Number(_), Text(_) | Bool(_)) | (Text(_), Bool(_)) => Ordering::Less,
            (Text(_) | Bool(_), Number(_)) | (Bool(_), Text(_)) => Ordering::Greater,
            _ => self
                .to_number()?
                .partial_cmp(&other.to_number()?)
                .unwrap_or(Ordering::Equal),
        })
    }
}
