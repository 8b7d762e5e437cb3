//@ breaks "at most {WORKERS} threads": 0..WORKERS ~> 0..WORKERS + 3
//@ breaks "the last may be shorter": groups } ~> groups.retain(|group| group.len() == WORKERS); groups }
//@ breaks "in groups of": groups } ~> if groups.is_empty() { groups.push(Vec::new()); } groups }
//@ breaks "may all borrow": <T: Send, R: Send> ~> <T: Send + 'static, R: Send>

fn edge(g: &mut Gen) -> impl Debug {
    (some_numbers(g, 24, HUGE), g.int(-3..4))
}
