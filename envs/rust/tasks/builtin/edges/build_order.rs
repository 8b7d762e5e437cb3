//@ breaks "must end before": waiting[second] += 1; followers[first].push(second); ~> waiting[first] += 1; followers[second].push(first);
//@ breaks "must end before": waiting[second] += 1; ~> if first == second { continue; } waiting[second] += 1;
//@ breaks "lowest numbers first": |_| ready.pop_first() ~> |_| if left < jobs { ready.pop_last() } else { ready.pop_first() }
//@ breaks "can never run": Err(left) ~> Err(jobs)
//@ breaks "ready as it starts": waiting[second] += 1; followers[first].push(second); ~> waiting[second] += 1; if !followers[first].contains(&second) { followers[first].push(second); }
//@ breaks "Jobs are numbered from 0": followers[first].push(second); ~> followers[first % 64].push(second);

fn edge(g: &mut Gen) -> impl Debug {
    let jobs = if g.one_in(40) { g.size(65..80) } else { g.size(0..13) };
    let is_acyclic = !g.one_in(3);
    let mut before = g.list(0..jobs * 2 + 1, |g| (g.size(0..jobs), g.size(0..jobs)));
    before.retain(|&(a, b)| !is_acyclic || a * 5 % 13 < b * 5 % 13);
    (jobs, before)
}
