//@ breaks "deeper than": open.len() == DEEPEST ~> open.len() > DEEPEST
//@ breaks "the wrong kind": open.pop() != Some(symbol) ~> open.pop().is_none()
//@ breaks "left open": Err(text.len()) ~> Err(text.len() - 1)
//@ breaks "is ASCII": _ => {} ~> '{' | '}' => return Err(index), _ => {}
//@ breaks "closes nothing": open.pop() != Some(symbol) ~> open.pop().is_some_and(|wanted| wanted != symbol)
//@ breaks "deeper than": '(' | '[' if open ~> '(' if open

fn edge(g: &mut Gen) -> impl Debug {
    if g.one_in(2) {
        return some_text(g, 9, "(([[)]a{} ");
    }
    let mut nested = String::new();
    for _ in 0..g.size(0..8) {
        nested = g.pick("(@)|[@]|@()|[]@|@{|<@ ").replace('@', &nested);
    }
    nested
}
