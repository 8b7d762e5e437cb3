//@ breaks "Replace each": replace(TAB, &" ".repeat(WIDTH)) ~> replacen(TAB, &" ".repeat(WIDTH), 2)
//@ breaks "the spaces at the end": spaced.trim_end() ~> spaced.trim()
//@ breaks "an owned one otherwise": let spaced = ~> if !text.trim_end_matches([TAB, ' ']).contains(TAB) { return Cow::Borrowed(text.trim_end_matches([TAB, ' '])); } let spaced =

fn edge(g: &mut Gen) -> impl Debug {
    if g.one_in(3) {
        some_text(g, 9, "aé   ")
    } else {
        some_text(g, 12, "aé  >>~~")
    }
}
