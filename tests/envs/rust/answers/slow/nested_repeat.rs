fn expand(rest: &mut std::str::Chars) -> Vec<char> {
    let (mut text, mut count) = (Vec::new(), String::new());
    while let Some(symbol) = rest.next() {
        match symbol {
            '0'..='9' => count.push(symbol),
            '(' => text
                .extend(expand(rest).repeat(std::mem::take(&mut count).parse().unwrap_or(DEFAULT as usize))),
            ')' => break,
            letter => text.push(letter),
        }
    }
    text
}

pub fn expanded(text: &str, index: u64) -> (u64, Option<char>) {
    let text = expand(&mut text.chars());
    (text.len() as u64, text.get(index as usize).copied())
}
