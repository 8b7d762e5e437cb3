//@ breaks "after each change": totals } ~> totals.dedup(); totals }
//@ breaks "after every change it is held": total = (total + change).clamp(0, CAP); ~> total += change; ;; totals.push(total) ~> totals.push(i64::clamp(total, 0, CAP))

fn edge(g: &mut Gen) -> impl Debug {
    some_numbers(g, 16, HUGE)
}
