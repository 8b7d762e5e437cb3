//@ breaks "joined by `+`": text.split('+') ~> text.split('+').take(2)
//@ breaks "an empty cell is worth": Ok(EMPTY) ~> Ok(EMPTY + 1)
//@ breaks "A term is an `i64`": None => text.parse() ~> None => text.parse::<i32>().map(i64::from)
//@ breaks "from left to right": text.split('+') ~> text.rsplit('+')
//@ breaks "a term of neither kind": text.split('+') ~> text.split_terminator('+')
//@ breaks "an index past the end": CellError::Missing(index) ~> CellError::Missing(cells.len())
//@ breaks "fan out widely": known[index] = Some(result); ~> known[index] = None;
//@ breaks "a term of neither kind": index.parse().map_err(|_| CellError::Syntax)? ~> index.parse::<i64>().map_err(|_| CellError::Syntax)? as usize
//@ breaks "a term of neither kind": None => text.parse() ~> None if text.is_empty() => Ok(EMPTY), None => text.parse()
//@ breaks "the first error met": if let Some(result) = known[index] { ~> if text.split('+').any(|term| term == "x") { return Err(CellError::Syntax); } if let Some(result) = known[index] {
//@ breaks "a cell that is being evaluated": known[index] = Some(Err(CellError::Cycle)); ~> if known.iter().flatten().filter(|result| result.is_err()).count() > 256 { return Err(CellError::Cycle); } known[index] = Some(Err(CellError::Cycle));

fn edge(g: &mut Gen) -> impl Debug {
    let cells = g.size(0..5).pow(2).min(12);
    g.list(cells..cells + 1, |g| {
        let terms = g.list(0..5, |g| match g.size(0..12) {
            0 => g.pick("|x|R|Rx|R-1|1.5").replace('R', &SIGN.to_string()),
            1..5 => format!("{SIGN}{}", g.size(0..cells + 2)),
            _ => g.pick("0|1|-4|20|5000000000"),
        });
        terms.join("+")
    })
}
