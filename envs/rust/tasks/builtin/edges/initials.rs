//@ breaks "whitespace-separated": split_whitespace() ~> split(' ')
//@ breaks "ASCII upper case": first.to_ascii_uppercase() ~> first.to_uppercase().next().unwrap_or(first)

fn edge(g: &mut Gen) -> impl Debug {
    some_text(g, 30, "abzRéß1-  \t\n")
}
