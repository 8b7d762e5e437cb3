//! Spreadsheet formulas and recalculation.
//!
//! A [`Sheet`] holds constants and formulas such as `=SUM(A1:A9)*2`. After each edit
//! it recalculates the cells that depend on the edited one. Formulas can also be used
//! alone: [`parse`] makes an [`Expr`], and [`evaluate`] computes it over any [`Cells`].

mod address;
mod eval;
mod expr;
mod functions;
mod graph;
mod lexer;
mod parser;
mod sheet;
mod value;

pub use address::{column_index, column_name, Address, Area, Reference};
pub use eval::{evaluate, Cells};
pub use expr::{Expr, Operator};
pub use parser::{parse, SyntaxError};
pub use sheet::Sheet;
pub use value::{CellError, Value};
