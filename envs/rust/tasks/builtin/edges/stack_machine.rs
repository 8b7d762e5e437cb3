//@ breaks "whitespace-separated": split_whitespace() ~> split(' ').filter(|word| !word.is_empty())
//@ breaks "rounds toward zero": checked_div( ~> checked_div_euclid(
//@ breaks "repeats the top": stack.last() ~> stack.first()
//@ breaks "more than {DEPTH} values": stack.len() == DEPTH ~> stack.len() == DEPTH && word != "dup"
//@ breaks "Any other word": number.parse()? ~> number.to_lowercase().replace("dup", "0").parse()?
//@ breaks "the first error": let value = match word { ~> if word == "/" && stack.last() == Some(&0) { return Err(Fault::DivisionByZero); } let value = match word {
//@ breaks "the first error": let value = match word { ~> if stack.len() == DEPTH && !matches!(word, "+" | "-" | "/") { return Err(Fault::Overflow); } let value = match word {
//@ breaks "repeats the top": *stack.last().ok_or(Fault::Underflow)? ~> stack.last().copied().unwrap_or(0)
//@ breaks "the final stack": Ok(stack) ~> if stack.is_empty() { Err(Fault::Underflow) } else { Ok(stack) }
//@ breaks "A number is pushed": number.parse()? ~> i64::from(number.parse::<i32>()?)

fn edge(g: &mut Gen) -> impl Debug {
    let mut words = g.picks(0..DEPTH + 2, "0|0|1|2|-2|7|-7|5000000000");
    words.extend(g.picks(0..5, "+|-|/|/|dup|dup|0|3|-3|*|DUP|1.5"));
    g.pick("|| ") + &words.join(&g.pick(" | |  |\t|\n")) + &g.pick("||\n")
}
