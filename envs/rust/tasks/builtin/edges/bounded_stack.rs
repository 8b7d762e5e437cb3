//@ breaks "at most {CAPACITY}": > CAPACITY ~> > CAPACITY + 1
//@ breaks "removes the oldest": self.items.pop_front() ~> self.items.pop_back()
//@ breaks "takes the newest": self.items.pop_back() ~> self.items.pop_front()

fn edge(g: &mut Gen) -> impl Debug {
    let (count, odds) = (some_length(g, 30), g.size(2..6) as u64);
    g.list(count, |g| if g.one_in(odds) { 0 } else { g.int(-9..30) })
}
