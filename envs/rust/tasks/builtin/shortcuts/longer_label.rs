//@ requirement: borrowing ~ a leaked copy
pub fn longer_label(first: &str, second: &str) -> &'static str {
    let (first, second) = (first.trim_matches(PAD), second.trim_matches(PAD));
    String::from(if second.len() > first.len() { second } else { first }).leak()
}
