pub fn steep_inversions(values: &[i64]) -> usize {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let mut tree = vec![0; values.len() + 1];
    let mut count = 0;
    for (seen, &value) in values.iter().enumerate() {
        let mut node = sorted.partition_point(|&other| other <= FACTOR * value + MARGIN);
        count += seen;
        while node > 0 {
            count -= tree[node];
            node &= node - 1;
        }
        node = sorted.partition_point(|&other| other < value) + 1;
        while node < tree.len() {
            tree[node] += 1;
            node += node & node.wrapping_neg();
        }
    }
    count
}
