//! The functions that a formula can call.
//!
//! | call | result |
//! |---|---|
//! | `SUM(...)`, `COUNT(...)` | the sum of the numbers; how many there are |
//! | `MIN(...)`, `MAX(...)` | the least or greatest number, or 0 if there are none |
//! | `AVERAGE(...)` | the mean of the numbers, or [`CellError::DivZero`] if there are none |
//! | `IF(test, a, b)` | `a` if `test` converts to true, else `b`; the other is not computed |
//! | `IFERROR(a, b)` | `a`, or `b` if `a` is an error |
//! | `ROUND(x, digits)` | `x` to that many decimals (cut to a whole number, maybe negative), halves away from 0 |
//! | `MOD(x, y)` | the remainder with the sign of `y`, or [`CellError::DivZero`] if `y` is 0 |
//! | `LEN(text)` | the number of characters |
//!
//! Arguments are converted from left to right, and the first failure is the result.

use crate::{evaluate, Area, CellError, Cells, Expr, Value};

/// Collects the numbers that `...` stands for, in order. A cell or a range, in reading
/// order, gives only those values that are numbers, and fails at an error. Any other
/// argument is computed and converted to a number.
fn numbers(arguments: &[Expr], cells: &dyn Cells) -> Result<Vec<f64>, CellError> {
    let mut numbers = Vec::new();
    for argument in arguments {
        if !matches!(argument, Expr::Cell(_) | Expr::Range(..)) {
            numbers.push(evaluate(argument, cells).to_number()?);
            continue;
        }
        for address in argument.areas().into_iter().flat_map(Area::cells) {
            match cells.value(address) {
                Value::Number(number) => numbers.push(number),
                Value::Error(error) => return Err(error),
                _ => {}
            }
        }
    }
    Ok(numbers)
}

/// Computes `SUM`, `COUNT`, `MIN`, `MAX` or `AVERAGE`, whichever `name` is.
fn aggregate(name: &str, numbers: &[f64]) -> Result<Value, CellError> {
    let sum: f64 = numbers.iter().sum();
    let count = numbers.len() as f64;
    Value::finite(match name {
        "SUM" => sum,
        "COUNT" => count,
        "MIN" => numbers.iter().copied().reduce(f64::min).unwrap_or(0.0),
        "MAX" => numbers.iter().copied().reduce(f64::max).unwrap_or(0.0),
        _ if numbers.is_empty() => return Err(CellError::DivZero),
        _ => sum / count,
    })
}

/// Computes `ROUND`.
fn round(number: f64, digits: f64) -> Result<Value, CellError> {
    let scale = 10f64.powi(digits.abs() as i32);
    if digits < 0.0 {
        Value::finite((number / scale).round() * scale)
    } else {
        Value::finite((number * scale).round() / scale)
    }
}

/// Computes `MOD`.
fn modulo(number: f64, divisor: f64) -> Result<Value, CellError> {
    if divisor == 0.0 {
        return Err(CellError::DivZero);
    }
    Value::finite(number - divisor * (number / divisor).floor())
}

/// Calls the function with this upper-case name. An unknown name is
/// [`CellError::Name`], and the wrong number of arguments is [`CellError::Arguments`].
pub(crate) fn call(name: &str, arguments: &[Expr], cells: &dyn Cells) -> Result<Value, CellError> {
    let value = |expr| evaluate(expr, cells);
    match (name, arguments) {
        ("SUM" | "COUNT" | "MIN" | "MAX" | "AVERAGE", _) => {
            aggregate(name, &numbers(arguments, cells)?)
        }
        ("IF", [test, a, b]) => Ok(value(if value(test).to_bool()? { a } else { b })),
        ("IFERROR", [a, b]) => match value(a) {
            Value::Error(_) => Ok(value(b)),
            good => Ok(good),
        },
        ("ROUND", [x, digits]) => round(value(x).to_number()?, value(digits).to_number()?),
        ("MOD", [x, y]) => modulo(value(x).to_number()?, value(y).to_number()?),
        ("LEN", [text]) => Value::finite(value(text).to_text()?.chars().count() as f64),
        ("IF" | "IFERROR" | "ROUND" | "MOD" | "LEN", _) => Err(CellError::Arguments),
        _ => Err(CellError::Name),
    }
}
