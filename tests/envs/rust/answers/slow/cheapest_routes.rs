pub fn cheapest_routes(towns: usize, roads: &[(usize, usize, i64)]) -> Vec<Option<i64>> {
    let mut best: Vec<Option<i64>> = vec![None; towns];
    best[0] = Some(0);
    for _ in 0..towns {
        for &(from, to, cost) in roads {
            if let Some(so_far) = best[from] {
                best[to] = Some(best[to].unwrap_or(i64::MAX).min(so_far + cost + TOLL));
            }
        }
    }
    best
}
