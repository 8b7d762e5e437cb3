//! # Match the brackets
//! Return the greatest depth to which `()` and `[]` nest, or the index of the first bracket that closes
//! nothing, closes the wrong kind, or opens a level deeper than {DEEPEST}. If brackets are left open, the
//! error is the text's length. The text is ASCII.
//@ normal demo
//@ broken: open.pop() != Some(symbol) ~> open.pop() != symbol
//@ wrong: depth.max(open.len()) ~> depth.min(open.len()) + 1

const DEEPEST: usize = 2; // or 3 or 4

pub fn nesting(text: &str) -> Result<usize, usize> {
    let mut open = Vec::new();
    let mut depth = 0;
    for (index, symbol) in text.char_indices() {
        match symbol {
            '(' | '[' if open.len() == DEEPEST => return Err(index),
            '(' => open.push(')'),
            '[' => open.push(']'),
            ')' | ']' if open.pop() != Some(symbol) => return Err(index),
            _ => {}
        }
        depth = depth.max(open.len());
    }
    if open.is_empty() {
        Ok(depth)
    } else {
        Err(text.len())
    }
}

fn input(g: &mut Gen) -> impl Debug {
    let mut text = g.text(0..3, "ab");
    for _ in 0..g.size(1..6) {
        text = g.pick("(@)|[@]|@()|[]@|(@)x|[@]|(@]").replace('@', &text);
    }
    text + &g.pick("|||||(")
}
