pub fn range_sums(values: &[i64], queries: &[(usize, usize)]) -> Vec<i64> {
    let weighted: Vec<i64> = values.iter().map(|&v| if v < 0 { PENALTY * v } else { v }).collect();
    queries.iter().map(|&(from, to)| weighted[from..=to].iter().sum()).collect()
}
