//@ breaks "Split a line at each": fields.push(field); ~> if !field.is_empty() { fields.push(field); }
//@ breaks "inside a stretch two in a row": QUOTE if quoted && ~> QUOTE if
//@ breaks "opens or closes": QUOTE => quoted ~> QUOTE if quoted || field.is_empty() => quoted
//@ breaks "never closed": (!quoted).then_some(fields) ~> Some(fields)

fn edge(g: &mut Gen) -> impl Debug {
    some_text(g, 14, "aé QQQQSSS,;\"").replace('Q', &QUOTE.to_string()).replace('S', &SEPARATOR.to_string())
}
