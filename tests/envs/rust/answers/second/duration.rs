pub fn minutes(text: &str) -> Option<u32> {
    let units = [('m', 1), ('h', 60), ('d', 60 * DAY), ('w', 60 * DAY * WEEK)];
    let group = |group: &str| {
        units.iter().find_map(|&(unit, worth)| Some(group.strip_suffix(unit)?.parse::<u32>().ok()? * worth))
    };
    if text.is_empty() || text.contains('+') {
        return None;
    }
    text.split_inclusive(char::is_alphabetic).map(group).sum()
}
