pub struct Fields<'text> {
    pub rest: &'text str,
}

impl<'text> Iterator for Fields<'text> {
    type Item = &'text str;

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.rest.trim_start_matches([SEPARATOR, ' ']);
        let (field, after) = rest.split_at(rest.find(SEPARATOR).unwrap_or(rest.len()));
        self.rest = after;
        Some(field.trim_end()).filter(|field| !field.is_empty())
    }
}
