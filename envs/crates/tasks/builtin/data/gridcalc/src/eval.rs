//! Computing the value of a formula.

use crate::{functions, Address, CellError, Expr, Operator, Value};

/// Where a formula finds the values of cells.
pub trait Cells {
    /// Returns the value of a cell, which is [`Value::Empty`] if it holds nothing.
    fn value(&self, address: Address) -> Value;
}

/// Applies an operator. `&` converts both operands to text and joins them, comparisons
/// use [`Value::compare`], and arithmetic converts both to numbers. The left operand
/// is converted first, and the first failure is returned.
///
/// Dividing by 0 is [`CellError::DivZero`], and any other result that is not finite is
/// [`CellError::Number`].
fn apply(operator: Operator, left: &Value, right: &Value) -> Result<Value, CellError> {
    let arithmetic = |combine: fn(f64, f64) -> f64| {
        Value::finite(combine(left.to_number()?, right.to_number()?))
    };
    match operator {
        Operator::Join => Ok(Value::Text(left.to_text()? + &right.to_text()?)),
        Operator::Add => arithmetic(|a, b| a + b),
        Operator::Subtract => arithmetic(|a, b| a - b),
        Operator::Multiply => arithmetic(|a, b| a * b),
        Operator::Power => arithmetic(f64::powf),
        Operator::Divide => {
            let (a, b) = (left.to_number()?, right.to_number()?);
            if b == 0.0 {
                return Err(CellError::DivZero);
            }
            Value::finite(a / b)
        }
        Operator::Equal => Ok(Value::Bool(left.compare(right)?.is_eq())),
        Operator::NotEqual => Ok(Value::Bool(left.compare(right)?.is_ne())),
        Operator::Less => Ok(Value::Bool(left.compare(right)?.is_lt())),
        Operator::LessOrEqual => Ok(Value::Bool(left.compare(right)?.is_le())),
        Operator::Greater => Ok(Value::Bool(left.compare(right)?.is_gt())),
        Operator::GreaterOrEqual => Ok(Value::Bool(left.compare(right)?.is_ge())),
    }
}

/// Computes a formula; any failure becomes a [`Value::Error`].
///
/// A cell gives its value unchanged, and a leading minus converts to a number. A range
/// where one value is needed is [`CellError::Value`], and [`Expr::Lost`] is
/// [`CellError::Ref`]. Calls are left to the `functions` module.
pub fn evaluate(expr: &Expr, cells: &dyn Cells) -> Value {
    let result = match expr {
        Expr::Number(number) => Value::finite(*number),
        Expr::Text(text) => Ok(Value::Text(text.clone())),
        Expr::Bool(flag) => Ok(Value::Bool(*flag)),
        Expr::Cell(cell) => Ok(cells.value(cell.address)),
        Expr::Range(..) => Err(CellError::Value),
        Expr::Lost => Err(CellError::Ref),
        Expr::Negate(inner) => evaluate(inner, cells)
            .to_number()
            .and_then(|number| Value::finite(-number)),
        Expr::Binary(operator, left, right) => {
            apply(*operator, &evaluate(left, cells), &evaluate(right, cells))
        }
        Expr::Call(name, arguments) => functions::call(name, arguments, cells),
    };
    result.unwrap_or_else(Value::Error)
}
