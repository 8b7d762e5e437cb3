//! Naming cells and rectangles of cells.

use std::fmt;

/// The number of columns of a sheet, `A` to `ZZ`.
const COLUMNS: u32 = 702;

/// The number of rows of a sheet, `1` to `9999`.
const ROWS: u32 = 9999;

/// Names a column: 0 is `A`, 25 is `Z`, 26 is `AA`, 27 is `AB`, and so on.
pub fn column_name(index: u32) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 {
        letter.to_string()
    } else {
        format!("{}{letter}", column_name(index / 26 - 1))
    }
}

/// Returns the index of a column named by one or two ASCII letters in either case.
pub fn column_index(name: &str) -> Option<u32> {
    if !(1..=2).contains(&name.len()) {
        return None;
    }
    let mut number = 0;
    for letter in name.to_ascii_uppercase().bytes() {
        if !letter.is_ascii_uppercase() {
            return None;
        }
        number = number * 26 + u32::from(letter - b'A') + 1;
    }
    Some(number - 1)
}

/// The place of a cell. Addresses are in reading order: by row, then by column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// The row, from 0.
    pub row: u32,
    /// The column, from 0.
    pub column: u32,
}

impl Address {
    /// Reads a column name and a row number from 1 to 9999, such as `B7` or `aa10`.
    pub fn parse(text: &str) -> Option<Address> {
        let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let row = digits
            .parse::<u32>()
            .ok()
            .filter(|row| (1..=ROWS).contains(row))?;
        Some(Address {
            row: row - 1,
            column: column_index(letters)?,
        })
    }

    /// Moves down by `rows` and right by `columns`. Returns `None` off the sheet.
    pub fn offset(self, rows: i32, columns: i32) -> Option<Address> {
        let row = self.row.checked_add_signed(rows)?;
        let column = self.column.checked_add_signed(columns)?;
        (row < ROWS && column < COLUMNS).then_some(Address { row, column })
    }
}

impl fmt::Debug for Address {
    /// Writes the name of the cell in upper case, such as `B7`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_name(self.column), self.row + 1)
    }
}

/// An address in a formula. A part marked with `$` stays fixed when it is copied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    /// The cell that is meant.
    pub address: Address,
    /// Whether a `$` precedes the column.
    pub fixed_column: bool,
    /// Whether a `$` precedes the row.
    pub fixed_row: bool,
}

impl Reference {
    /// Reads an address with an optional `$` directly before its column, its row or both.
    pub fn parse(text: &str) -> Option<Reference> {
        let rest = text.strip_prefix('$').unwrap_or(text);
        let (letters, row) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic())?);
        let digits = row.strip_prefix('$').unwrap_or(row);
        if !digits.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(Reference {
            address: Address::parse(&format!("{letters}{digits}"))?,
            fixed_column: text.starts_with('$'),
            fixed_row: row.starts_with('$'),
        })
    }

    /// Moves the parts that are not fixed. Returns `None` off the sheet.
    pub fn shifted(self, rows: i32, columns: i32) -> Option<Reference> {
        let rows = if self.fixed_row { 0 } else { rows };
        let columns = if self.fixed_column { 0 } else { columns };
        Some(Reference {
            address: self.address.offset(rows, columns)?,
            ..self
        })
    }
}

impl fmt::Display for Reference {
    /// Writes the address in upper case, with a `$` before each fixed part.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |fixed| if fixed { "$" } else { "" };
        let Address { row, column } = self.address;
        write!(
            f,
            "{}{}{}{}",
            mark(self.fixed_column),
            column_name(column),
            mark(self.fixed_row),
            row + 1
        )
    }
}

/// A rectangle of cells, from its top left to its bottom right cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    first: Address,
    last: Address,
}

impl Area {
    /// Makes the rectangle with any two opposite corners.
    pub fn new(a: Address, b: Address) -> Area {
        Area {
            first: Address {
                row: a.row.min(b.row),
                column: a.column.min(b.column),
            },
            last: Address {
                row: a.row.max(b.row),
                column: a.column.max(b.column),
            },
        }
    }

    /// Tells whether the cell lies in the rectangle, edges included.
    pub fn contains(self, cell: Address) -> bool {
        (self.first.row..=self.last.row).contains(&cell.row)
            && (self.first.column..=self.last.column).contains(&cell.column)
    }

    /// Returns all the cells in reading order.
    pub fn cells(self) -> Vec<Address> {
        let columns = self.first.column..=self.last.column;
        (self.first.row..=self.last.row)
            .flat_map(|row| columns.clone().map(move |column| Address { row, column }))
            .collect()
    }
}
