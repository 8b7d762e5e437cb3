//@ breaks "a thread of its own": workers.push(thread::spawn(move || { ~> workers.push(Some({ ;; worker.join() ~> worker
//@ breaks "the bucket of its remainder": += number ~> += number.abs()
//@ breaks "Return the row": row.clone() ~> if row.iter().all(|&total| total == 0) { Vec::new() } else { row.clone() }

fn edge(g: &mut Gen) -> impl Debug {
    g.list(0..6, |g| some_numbers(g, 8, HUGE))
}
