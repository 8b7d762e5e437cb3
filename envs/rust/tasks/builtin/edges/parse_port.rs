//@ breaks "surrounding whitespace": .trim() ~> .trim_matches(' ')
//@ breaks "as an `i64`": let number: i64 = text.trim().parse() ~> let number = text.trim().parse::<i32>().map(i64::from)
//@ breaks "if it isn't one": text.trim().parse() ~> text.trim().replace(' ', "").parse()
//@ breaks "below {LOWEST}": ..LOWEST => ~> ..=LOWEST =>
//@ breaks "above {HIGHEST}": LOWEST..=HIGHEST ~> LOWEST..HIGHEST
//@ breaks "above {HIGHEST}": match number { ~> if number > 65535 { return Err(PortError::NotANumber); } match number {
//@ breaks "below {LOWEST}": match number { ~> if number < 0 { return Err(PortError::NotANumber); } match number {
//@ breaks "below {LOWEST}": match number { ~> if number == 0 { return Err(PortError::NotANumber); } match number {
//@ breaks "if it isn't one": let number: i64 ~> if text.trim().is_empty() { return Err(PortError::Reserved(0)); } let number: i64

fn edge(g: &mut Gen) -> impl Debug {
    let middle = [LOWEST, HIGHEST, LOWEST, HIGHEST, 0, 65536, 65536 + LOWEST, HUGE, -HUGE][g.size(0..9)];
    let number = if g.one_in(3) {
        g.pick(
            "|-|x|40 00|4000.0|0x10|04000|+4000|9223372036854775807|9223372036854775808|-9223372036854775808",
        )
    } else {
        near(g, middle).to_string()
    };
    format!("{}{number}{}", g.pick("|| |\t|\n "), g.pick("|| |\t|\r\n"))
}
