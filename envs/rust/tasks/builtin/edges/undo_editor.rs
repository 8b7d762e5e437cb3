//@ breaks "so many characters": self.text.chars().count() ~> self.text.len()
//@ breaks "up to so many": .saturating_sub(count) ~> .checked_sub(count).unwrap_or(1)
//@ breaks "even if it changes nothing": let kept = ~> if self.text.is_empty() { return; } let kept =
//@ breaks "even if it changes nothing": more: &str) { ~> more: &str) { if more.is_empty() { return; }
//@ breaks "only the last {HISTORY}": > HISTORY ~> > HISTORY + 1
//@ breaks "makes an undone edit again": self.remember(later); ~> self.text = later;
//@ breaks "do nothing if there is none": earlier)); } ~> earlier)); } else { self.text.clear(); }
//@ breaks "forgets what could be redone": self.future.clear(); self.remember(self.text.chars() ~> if kept > 0 { self.future.clear(); } self.remember(self.text.chars()
//@ breaks "only the last {HISTORY}": self.past.pop_front(); ~> self.past.remove(1);

fn edge(g: &mut Gen) -> impl Debug {
    let count = short_length(g, 14);
    let commands = g.picks(count, "a|bé|cde|f g h i||-|-|<|<|< <|< < < <|>|>|> >").join(" ");
    commands.split_terminator(' ').map(String::from).collect::<Vec<_>>()
}
