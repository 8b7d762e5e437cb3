//@ breaks "trimmed of spaces": Some(field) ~> field.split(' ').next()
//@ breaks "skips parts": return Some(field); } ~> return Some(field); } else if self.rest.starts_with(SEPARATOR) { return None; }

fn edge(g: &mut Gen) -> impl Debug {
    some_text(g, 20, "abé   SSS,;/").replace('S', &SEPARATOR.to_string())
}
