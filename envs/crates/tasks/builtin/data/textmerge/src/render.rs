//! Writing a merge with conflict markers.

use crate::text::end_line;
use crate::{lines, Merge, Region};

/// How conflicts are marked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Markers {
    /// How many times a marker's character is repeated.
    pub width: usize,
    /// The label of our side.
    pub ours: String,
    /// The label of their side.
    pub theirs: String,
    /// The label of the base, or `None` not to show the base.
    pub base: Option<String>,
}

impl Default for Markers {
    /// Returns markers of width 7, with the labels `ours` and `theirs` and no base.
    fn default() -> Markers {
        Markers {
            width: 7,
            ours: "ours".to_string(),
            theirs: "theirs".to_string(),
            base: None,
        }
    }
}

impl Markers {
    /// Appends a marker line: `sign` repeated, a space and the label unless that is
    /// empty, and a newline. An unfinished line in `output` is ended first.
    fn write(&self, output: &mut String, sign: char, label: &str) {
        end_line(output);
        output.push_str(&sign.to_string().repeat(self.width));
        if !label.is_empty() {
            output.push(' ');
            output.push_str(label);
        }
        output.push('\n');
    }
}

/// Counts the lines that two lists share at the start, and then, among the lines that
/// are left, those that they share at the end.
fn shared_ends(a: &[&str], b: &[&str]) -> (usize, usize) {
    let head = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let tail = a[head..]
        .iter()
        .rev()
        .zip(b[head..].iter().rev())
        .take_while(|(x, y)| x == y)
        .count();
    (head, tail)
}

impl Merge {
    /// Returns the merged text, with each conflict written as: a `<` marker with our
    /// label, our lines, a `|` marker with the base's label and the base's lines if
    /// the base is shown, a `=` marker without a label, their lines, and a `>` marker
    /// with their label.
    ///
    /// If the base is not shown, the lines that both sides share at the start, and
    /// then at the end, are written once, outside the markers.
    pub fn render(&self, markers: &Markers) -> String {
        let mut output = String::new();
        for region in &self.regions {
            match region {
                Region::Clean(text) => output += text,
                Region::Conflict { base, ours, theirs } => {
                    let (ours, theirs) = (lines(ours), lines(theirs));
                    let (head, tail) = match markers.base {
                        Some(_) => (0, 0),
                        None => shared_ends(&ours, &theirs),
                    };
                    output += &ours[..head].concat();
                    markers.write(&mut output, '<', &markers.ours);
                    output += &ours[head..ours.len() - tail].concat();
                    if let Some(label) = &markers.base {
                        markers.write(&mut output, '|', label);
                        output += base;
                    }
                    markers.write(&mut output, '=', "");
                    output += &theirs[head..theirs.len() - tail].concat();
                    markers.write(&mut output, '>', &markers.theirs);
                    output += &ours[ours.len() - tail..].concat();
                }
            }
        }
        output
    }
}
