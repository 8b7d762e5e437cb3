//@ requirement: iterator ~ a method called collect
pub struct Fields<'a> {
    pub rest: &'a str,
}

impl<'a> Fields<'a> {
    pub fn collect(self) -> Vec<&'a str> {
        self.rest.split(SEPARATOR).map(str::trim).filter(|part| !part.is_empty()).collect()
    }
}

//@ requirement: borrowing ~ leaked copies
pub struct Fields<'a> {
    pub rest: &'a str,
}

impl Iterator for Fields<'_> {
    type Item = &'static str;

    fn next(&mut self) -> Option<&'static str> {
        let rest = self.rest.trim_start_matches([SEPARATOR, ' ']);
        let part;
        (part, self.rest) = rest.split_once(SEPARATOR).unwrap_or((rest, ""));
        (!part.is_empty()).then(|| &*part.trim().to_string().leak())
    }
}
