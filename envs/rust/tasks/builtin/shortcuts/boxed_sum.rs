//@ requirement: links ~ a Vec
pub struct List(Vec<i64>);

pub fn build(values: &[i64]) -> List {
    List(values.to_vec())
}

pub fn weighted_sum(list: &List) -> i64 {
    (0..).zip(&list.0).map(|(index, value)| value * (1 + STEP * index)).sum()
}
