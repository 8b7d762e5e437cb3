//! # A build order
//! Jobs are numbered from 0, and `(a, b)` says that `a` must end before `b` starts. In each round, run up
//! to {WORKERS} of the jobs that are ready as it starts, lowest numbers first. Return the rounds, or the
//! number of jobs that can never run as the error.
//@ hard test
//@ broken: for &job in &round ~> for job in round
//@ wrong: ready.pop_first() ~> ready.pop_last()

use std::collections::BTreeSet;

const WORKERS: usize = 2; // or 1 or 3

pub fn build_order(jobs: usize, before: &[(usize, usize)]) -> Result<Vec<Vec<usize>>, usize> {
    let mut waiting = vec![0; jobs];
    let mut followers = vec![Vec::new(); jobs];
    for &(first, second) in before {
        waiting[second] += 1;
        followers[first].push(second);
    }
    let mut ready: BTreeSet<usize> = (0..jobs).filter(|&job| waiting[job] == 0).collect();
    let mut rounds = Vec::new();
    let mut left = jobs;
    while !ready.is_empty() {
        let round: Vec<usize> = (0..WORKERS).map_while(|_| ready.pop_first()).collect();
        for &job in &round {
            for &next in &followers[job] {
                waiting[next] -= 1;
                if waiting[next] == 0 {
                    ready.insert(next);
                }
            }
        }
        left -= round.len();
        rounds.push(round);
    }
    if left == 0 {
        Ok(rounds)
    } else {
        Err(left)
    }
}

fn input(g: &mut Gen) -> impl Debug {
    let n = g.size(4..8);
    (
        n,
        g.list(1..6, |g| {
            let a = g.size(0..n);
            (a, (a + g.size(1..n)) % n)
        }),
    )
}
