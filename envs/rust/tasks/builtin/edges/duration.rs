//@ breaks "one or more groups": && !text.is_empty() ~>
//@ breaks "each followed by a unit": number.take()? ~> number.take().unwrap_or(0)
//@ breaks "groups of digits": total += unit ~> if number == Some(0) { return None; } total += unit
//@ breaks "anything else": text.chars() ~> text.trim().chars()
//@ breaks "anything else": match symbol ~> match symbol.to_ascii_lowercase()
//@ breaks "groups of digits": text.chars() ~> text.trim_start_matches('+').chars()
//@ breaks "one or more groups": total += unit ~> if symbol == 'm' && total % 60 != 0 { return None; } total += unit
//@ breaks "anything else": _ => return None ~> 's' => 0, _ => return None
//@ breaks "groups of digits": number.unwrap_or(0) * 10 + digit ~> (number.unwrap_or(0) * 10 + digit) % 65536
//@ breaks "Return its minutes": && !text.is_empty() ~> && total > 0

fn edge(g: &mut Gen) -> impl Debug {
    let groups = g.list(0..5, |g| g.pick("0|1|9|10|007|60|999|70000") + &g.pick("m|h|d|w")).concat();
    g.pick("G|G|G|G|G|G|G|G| G|G |+G|-G|G5|hG|Gm|G5M|G5s|G5am|1.G|Gé").replace('G', &groups)
}
