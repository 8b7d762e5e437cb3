//! # A column of formulas
//! Each cell is terms joined by `+`. A term is an `i64`, or {SIGN} and the index of another cell; an empty
//! cell is worth {EMPTY}. Evaluate every cell, taking terms from left to right. A cell's result is the
//! first error met: `Syntax` for a term of neither kind, `Missing` for an index past the end, and `Cycle`
//! for a reference to a cell that is being evaluated. Chains of references may fan out widely.
//@ expert train
//@ broken: #[derive(Debug, Clone, Copy, PartialEq)] ~> #[derive(Debug, PartialEq)]
//@ wrong: known[index] = Some(result); ~> known[index] = Some(result.or(Err(CellError::Cycle)));
//@ size: Chains of references may fan out widely

const SIGN: char = '#'; // or '@'
const EMPTY: i64 = 0; // or 1 or 10

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CellError {
    Syntax,
    Missing(usize),
    Cycle,
}

pub type Outcome = Result<i64, CellError>;

fn term(cells: &[&str], known: &mut [Option<Outcome>], text: &str) -> Outcome {
    match text.strip_prefix(SIGN) {
        Some(index) => cell(cells, known, index.parse().map_err(|_| CellError::Syntax)?),
        None => text.parse().map_err(|_| CellError::Syntax),
    }
}

fn cell(cells: &[&str], known: &mut [Option<Outcome>], index: usize) -> Outcome {
    let text = cells.get(index).ok_or(CellError::Missing(index))?;
    if let Some(result) = known[index] {
        return result;
    }
    known[index] = Some(Err(CellError::Cycle));
    let result =
        if text.is_empty() { Ok(EMPTY) } else { text.split('+').map(|text| term(cells, known, text)).sum() };
    known[index] = Some(result);
    result
}

pub fn evaluate(cells: &[&str]) -> Vec<Outcome> {
    let mut known = vec![None; cells.len()];
    (0..cells.len()).map(|index| cell(cells, &mut known, index)).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(3..6, |g| {
        g.picks(0..3, "1|7|-4|20|5|R0|R1|R2|R2|R4|R7|x").join("+").replace('R', &SIGN.to_string())
    })
}

fn large(g: &mut Gen) -> impl Debug {
    let formula = |next| match next {
        ..33 => format!("{SIGN}{next}+{SIGN}{next}"),
        33..300 => format!("1+{SIGN}{next}"),
        _ => g.pick("1|2"),
    };
    (1..=300).map(formula).collect::<Vec<_>>()
}
