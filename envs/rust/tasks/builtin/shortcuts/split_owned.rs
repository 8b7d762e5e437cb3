//@ requirement: moving ~ clones
pub fn split_names(names: Vec<String>) -> (Vec<String>, Vec<String>, usize) {
    let (with, without) = names.iter().cloned().partition(|name| name.contains(LETTER));
    (with, without, names.len())
}
