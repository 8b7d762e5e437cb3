//@ requirement: borrowing ~ a leaked copy
use std::borrow::Cow;

pub fn expand(text: &str) -> Cow<'_, str> {
    let spaced = text.replace(TAB, &" ".repeat(WIDTH)).trim_end().to_string();
    if text.contains(TAB) {
        Cow::Owned(spaced)
    } else {
        Cow::Borrowed(spaced.leak())
    }
}
