//@ requirement: borrowing ~ a leaked copy
pub fn before_comment(line: &str, marker: &str) -> &'static str {
    line.split(marker).next().unwrap_or(line).trim_end_matches(FILL).to_string().leak()
}
