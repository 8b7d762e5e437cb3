fn fits(pattern: &str, name: &str) -> bool {
    let Some(first) = pattern.chars().next() else { return name.is_empty() };
    if first == ANY {
        return (0..=name.len()).any(|skip| fits(&pattern[1..], &name[skip..]));
    }
    let Some(letter) = name.chars().next() else { return false };
    let end = if first == '[' { pattern.find(']').unwrap_or(0) } else { 0 };
    let skipped = 1 + usize::from(pattern.starts_with("[!"));
    let listed = if end == 0 { first == letter } else { pattern[skipped..end].contains(letter) };
    (first == ONE || listed != pattern.starts_with("[!")) && fits(&pattern[end + 1..], &name[1..])
}

pub fn matching<'a>(pattern: &str, names: &[&'a str]) -> Vec<&'a str> {
    names.iter().copied().filter(|name| fits(pattern, name)).collect()
}
