//@ breaks "even an empty one": next[end] = reached[end] || ~> next[end] = (end > 0 && reached[end]) ||
//@ breaks "one that isn't": &part[2..length - 1] ~> &part[1..length - 1]
//@ breaks "matches itself": _ => Part::Among(part) ~> '.' => Part::Except(""), _ => Part::Among(part)
//@ breaks "always closed": pattern.find(']') ~> pattern.rfind(']')
//@ breaks "as a whole": reached[name.len()] ~> reached.contains(&true)
//@ breaks "plain backtracking": fn fits(parts: &[Part], name: &[u8]) -> bool { ~> fn fits(parts: &[Part], name: &[u8]) -> bool { match parts.split_first() { None => name.is_empty(), Some((Part::Any, rest)) => (0..=name.len()).any(|at| fits(rest, &name[at..])), Some((_, rest)) => !name.is_empty() && fits_all(&parts[..1], &name[..1]) && fits(rest, &name[1..]) } } fn fits_all(parts: &[Part], name: &[u8]) -> bool {
//@ breaks "even an empty one": fits(&parts, name.as_bytes()) ~> !name.is_empty() && fits(&parts, name.as_bytes())
//@ breaks "as a whole": fits(&parts, name.as_bytes()) ~> parts.is_empty() || fits(&parts, name.as_bytes())
//@ breaks "one of those listed": '[' => Part::Among ~> '[' if part.contains(ONE) => Part::Except(""), '[' => Part::Among
//@ breaks "matches itself": name.as_bytes())) ~> name.to_lowercase().as_bytes()))
//@ breaks "one of those listed": Part::Among(&part[1..length - 1]) ~> Part::Among(&part[1..(length - 1).min(4)])
//@ breaks "one of those listed": let parts = parts(pattern); ~> let pattern = pattern.replace("A-b", "Aab"); let parts = parts(&pattern);

fn edge(g: &mut Gen) -> impl Debug {
    let expand = |text: String| text.replace('S', &ANY.to_string()).replace('Q', &ONE.to_string());
    let pattern =
        g.picks(0..4, "a|b|.|!|-|S|S|S|S|Q|Q|[a]|[ab]|[.Aab]|[A-b]|[a!]|[a[!]|[SQ]|[!a]|[!ab]").concat();
    (expand(pattern), g.list(0..20, |g| expand(g.text(0..4, "aaabbA.!-[]SQ"))))
}
