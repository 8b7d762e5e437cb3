//@ breaks "Split a line at each": fields.push(field); ~> if !field.is_empty() { fields.push(field); }
//@ breaks "inside a stretch two in a row": QUOTE if quoted && ~> QUOTE if
//@ breaks "opens or closes": QUOTE => quoted ~> QUOTE if quoted || field.is_empty() => quoted
//@ breaks "never closed": (!quoted).then_some(fields) ~> Some(fields)
//@ breaks "Split a line": let mut fields ~> if line.is_empty() { return Some(Vec::new()); } let mut fields
//@ breaks "is dropped": fields.push(std::mem::take(&mut field)) ~> fields.push(std::mem::take(&mut field).trim().to_string())

fn edge(g: &mut Gen) -> impl Debug {
    some_text(g, 14, "aé QQQQSSS,;\"").replace('Q', &QUOTE.to_string()).replace('S', &SEPARATOR.to_string())
}
