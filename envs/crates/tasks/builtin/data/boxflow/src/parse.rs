//! Reading a style from text such as `width: 50%; padding: 0 1; border`.

use std::fmt;
use std::str::FromStr;

use crate::{Align, Breaking, Edges, Justify, Length, Style, TextAlign, Track};

/// Why a style can't be read. Each variant holds the name of a property.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StyleError {
    /// There is no property of this name.
    Unknown(String),
    /// The value is wrong or missing, or was given to a flag.
    BadValue(String),
    /// The property was already set.
    Repeated(String),
}

impl fmt::Display for StyleError {
    /// Writes `unknown property NAME`, `bad value for NAME` or `NAME is set twice`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StyleError::Unknown(name) => write!(f, "unknown property {name}"),
            StyleError::BadValue(name) => write!(f, "bad value for {name}"),
            StyleError::Repeated(name) => write!(f, "{name} is set twice"),
        }
    }
}

impl std::error::Error for StyleError {}

/// Reads a number of one to four ASCII digits, with no sign and nothing around it.
/// It may begin with zeros.
fn read_number(text: &str) -> Option<usize> {
    if text.len() > 4 || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse().ok()
}

/// Reads a number as `read_number` does, but refuses 0.
fn read_positive(text: &str) -> Option<usize> {
    read_number(text).filter(|&number| number > 0)
}

/// Reads a number that may have one `-` directly before it.
fn read_signed(text: &str) -> Option<i32> {
    match text.strip_prefix('-') {
        Some(digits) => Some(-(read_number(digits)? as i32)),
        None => Some(read_number(text)? as i32),
    }
}

/// Reads `auto`, a number of cells, or a number directly followed by `%`.
fn read_length(text: &str) -> Option<Length> {
    match text.strip_suffix('%') {
        Some(digits) => read_number(digits).map(Length::Percent),
        None if text == "auto" => Some(Length::Auto),
        None => read_number(text).map(Length::Cells),
    }
}

/// Reads numbers separated by whitespace, for [`Edges::from_shorthand`].
fn read_edges(text: &str) -> Option<Edges> {
    let values: Option<Vec<usize>> = text.split_whitespace().map(read_number).collect();
    Edges::from_shorthand(&values?)
}

/// Reads the row gap and then the column gap, separated by whitespace. A single
/// number is both.
fn read_gaps(text: &str) -> Option<(usize, usize)> {
    let (rows, columns) = text.split_once(char::is_whitespace).unwrap_or((text, text));
    Some((read_number(rows)?, read_number(columns.trim())?))
}

/// Reads one track: `auto`, a number of cells, or a positive number directly
/// followed by `fr`.
fn read_track(text: &str) -> Option<Track> {
    match text.strip_suffix("fr") {
        Some(digits) => read_positive(digits).map(Track::Fraction),
        None if text == "auto" => Some(Track::Auto),
        None => read_number(text).map(Track::Fixed),
    }
}

/// Reads one or more tracks separated by whitespace. A positive number and `*`
/// directly before a track repeat it, so `2*auto 5` is `auto auto 5`. A repeat
/// can't be repeated.
fn read_tracks(text: &str) -> Option<Vec<Track>> {
    let mut tracks = Vec::new();
    for word in text.split_whitespace() {
        let (count, track) = word.split_once('*').unwrap_or(("1", word));
        tracks.extend(vec![read_track(track)?; read_positive(count)?]);
    }
    (!tracks.is_empty()).then_some(tracks)
}

/// Reads a place among tracks, and returns its first track and its span. The forms
/// are `N`, `N-M` (from N to M, both included, with M not below N), `span S` and
/// `N span S`, with any whitespace between the words. All numbers are positive. In
/// the text tracks are counted from 1, and in the result from 0.
fn read_place(text: &str) -> Option<(Option<usize>, usize)> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["span", span] => Some((None, read_positive(span)?)),
        [first, "span", span] => Some((Some(read_positive(first)? - 1), read_positive(span)?)),
        [range] => {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (read_positive(first)?, read_number(last)?);
            Some((Some(first - 1), last.checked_sub(first)? + 1))
        }
        _ => None,
    }
}

/// Reads the name of a variant of [`Align`], in lower case.
fn read_align(text: &str) -> Option<Align> {
    match text {
        "stretch" => Some(Align::Stretch),
        "start" => Some(Align::Start),
        "center" => Some(Align::Center),
        "end" => Some(Align::End),
        _ => None,
    }
}

/// Reads the name of a variant of [`Justify`], in lower case.
fn read_justify(text: &str) -> Option<Justify> {
    match text {
        "start" => Some(Justify::Start),
        "end" => Some(Justify::End),
        "center" => Some(Justify::Center),
        "between" => Some(Justify::Between),
        "around" => Some(Justify::Around),
        "evenly" => Some(Justify::Evenly),
        _ => None,
    }
}

/// Reads the name of a variant of [`TextAlign`], in lower case.
fn read_text_align(text: &str) -> Option<TextAlign> {
    match text {
        "left" => Some(TextAlign::Left),
        "right" => Some(TextAlign::Right),
        "center" => Some(TextAlign::Center),
        "justify" => Some(TextAlign::Justify),
        _ => None,
    }
}

/// Reads the name of a variant of [`Breaking`], in lower case.
fn read_breaking(text: &str) -> Option<Breaking> {
    match text {
        "greedy" => Some(Breaking::Greedy),
        "balanced" => Some(Breaking::Balanced),
        "never" => Some(Breaking::Never),
        _ => None,
    }
}

/// Returns the field of the flag `border`, `hidden`, `wrap`, `reverse`, `dense` or
/// `rules`, or `None` for any other name.
fn flag_field<'a>(style: &'a mut Style, name: &str) -> Option<&'a mut bool> {
    match name {
        "border" => Some(&mut style.border),
        "hidden" => Some(&mut style.hidden),
        "wrap" => Some(&mut style.wrap),
        "reverse" => Some(&mut style.reverse),
        "dense" => Some(&mut style.dense),
        "rules" => Some(&mut style.rules),
        _ => None,
    }
}

/// Returns the field of `width`, `min-width`, `max-width`, `height`, `min-height` or
/// `max-height`, or `None` for any other name.
fn length_field<'a>(style: &'a mut Style, name: &str) -> Option<&'a mut Length> {
    match name {
        "width" => Some(&mut style.width.size),
        "min-width" => Some(&mut style.width.min),
        "max-width" => Some(&mut style.width.max),
        "height" => Some(&mut style.height.size),
        "min-height" => Some(&mut style.height.min),
        "max-height" => Some(&mut style.height.max),
        _ => None,
    }
}

/// Sets a property that is neither a flag nor a length, from a trimmed value. Returns
/// `Some(false)` if the name is not in this table, and `None` if the value is bad.
///
/// | name | value | sets |
/// |---|---|---|
/// | `margin`, `padding` | edges | the field of that name |
/// | `order` | a signed number | `order` |
/// | `grow`, `shrink` | a number | the field of that name |
/// | `gap` | gaps | `row_gap` and `column_gap` |
/// | `justify` | a [`Justify`] | `justify` |
/// | `align`, `align-self` | an [`Align`] | `align`, `align_self` |
/// | `columns`, `rows` | tracks | the field of that name |
/// | `column`, `row` | a place | that field of `cell`, and its span |
/// | `text-align` | a [`TextAlign`] | `text.align` |
/// | `breaking` | a [`Breaking`] | `text.breaking` |
/// | `max-lines` | a positive number | `text.max_lines` |
fn set_other(style: &mut Style, name: &str, value: &str) -> Option<bool> {
    match name {
        "margin" => style.margin = read_edges(value)?,
        "padding" => style.padding = read_edges(value)?,
        "order" => style.order = read_signed(value)?,
        "grow" => style.grow = read_number(value)?,
        "shrink" => style.shrink = Some(read_number(value)?),
        "gap" => (style.row_gap, style.column_gap) = read_gaps(value)?,
        "justify" => style.justify = read_justify(value)?,
        "align" => style.align = read_align(value)?,
        "align-self" => style.align_self = Some(read_align(value)?),
        "columns" => style.columns = read_tracks(value)?,
        "rows" => style.rows = read_tracks(value)?,
        "column" => (style.cell.column, style.cell.column_span) = read_place(value)?,
        "row" => (style.cell.row, style.cell.row_span) = read_place(value)?,
        "text-align" => style.text.align = read_text_align(value)?,
        "breaking" => style.text.breaking = read_breaking(value)?,
        "max-lines" => style.text.max_lines = Some(read_positive(value)?),
        _ => return Some(false),
    }
    Some(true)
}

/// Sets one property. `value` is trimmed, and `None` if there was no colon. A flag is
/// turned on by its name alone, and any value is bad for it, even an empty one. For
/// the other properties a missing value is bad. An unknown name is reported as such,
/// whatever its value.
fn set_property(style: &mut Style, name: &str, value: Option<&str>) -> Result<(), StyleError> {
    let bad = || StyleError::BadValue(name.to_string());
    let text = value.unwrap_or_default();
    if let Some(flag) = flag_field(style, name) {
        if value.is_some() {
            return Err(bad());
        }
        *flag = true;
    } else if let Some(length) = length_field(style, name) {
        *length = read_length(text).ok_or_else(bad)?;
    } else if !set_other(style, name, text).ok_or_else(bad)? {
        return Err(StyleError::Unknown(name.to_string()));
    }
    Ok(())
}

impl FromStr for Style {
    type Err = StyleError;

    /// Reads declarations separated by `;` into the default style, and skips blank
    /// ones. A declaration is a name, and perhaps a value after its first `:`. Both
    /// are trimmed. Names are put into ASCII lower case, also for errors, but values
    /// are not. The first faulty declaration gives the error, and a name that comes a
    /// second time is `Repeated` before its value is looked at.
    fn from_str(text: &str) -> Result<Style, StyleError> {
        let mut style = Style::default();
        let mut seen = Vec::new();
        for declaration in text.split(';').filter(|part| !part.trim().is_empty()) {
            let (name, value) = match declaration.split_once(':') {
                Some((name, value)) => (name, Some(value.trim())),
                None => (declaration, None),
            };
            let name = name.trim().to_ascii_lowercase();
            if seen.contains(&name) {
                return Err(StyleError::Repeated(name));
            }
            set_property(&mut style, &name, value)?;
            seen.push(name);
        }
        Ok(style)
    }
}
