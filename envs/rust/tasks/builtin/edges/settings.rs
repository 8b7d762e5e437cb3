//@ breaks "and an `i64`": number.parse() ~> number.parse::<i32>().map(i64::from)
//@ breaks "Skip empty entries": .filter(|(_, entry)| !entry.is_empty()) ~> .take_while(|(_, entry)| !entry.is_empty())
//@ breaks "the first sign": split_once ~> rsplit_once
//@ breaks "else `Repeated`": let number = number.parse() ~> if settings.contains_key(key) { return Err(SettingError::Repeated(key.to_string())); } let number = number.parse()
//@ breaks "the key came before": number).is_some() ~> number).is_some_and(|old| old != number)
//@ breaks "isn't a number": number.parse() ~> if number.is_empty() { "0" } else { number }.parse()
//@ breaks "the key came before": if settings.insert ~> if settings.keys().any(|old: &String| old.eq_ignore_ascii_case(key)) || settings.insert

fn edge(g: &mut Gen) -> impl Debug {
    let count = some_length(g, 8);
    g.list(count, |g| {
        let key = g.pick("a|a|A|b|ab|é|long key");
        match g.size(0..10) {
            0 | 1 => String::new(),
            2 => g.pick("a|7"),
            3 | 4 => format!(
                "{key}{SIGN}{}",
                g.pick("|x|1.5|9223372036854775808|1S2").replace('S', &SIGN.to_string())
            ),
            _ => format!("{key}{SIGN}{}", g.pick("0|1|1|-7|5000000000")),
        }
    })
}
