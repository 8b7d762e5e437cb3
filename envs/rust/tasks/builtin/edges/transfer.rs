//@ breaks "Carry out each transfer": in transfers { ~> in transfers.iter().rev() {
//@ breaks "pays a fee": balances[to] += amount ~> balances[to] += cost
//@ breaks "the same account": from != to && ~>
//@ breaks "can't cover": >= cost ~> > cost
//@ breaks "how many were carried out": done += 1 ~> done = 1
//@ breaks "each transfer": from != to && ~> from != to && amount > 0 &&
//@ breaks "each transfer": in transfers { ~> in transfers.iter().take(100) {

fn edge(g: &mut Gen) -> impl Debug {
    let (accounts, count, extra) = (g.size(1..6), some_length(g, 12), if g.one_in(6) { HUGE } else { 0 });
    let balances = g.ints(accounts..accounts + 1, extra..extra + 5 * FEE);
    (balances, g.list(count, |g| (g.size(0..accounts), g.size(0..accounts), g.int(0..5) + extra / 2)))
}
