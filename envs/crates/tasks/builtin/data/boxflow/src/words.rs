//! Cutting text into the pieces between which a line may break.

/// A run of characters that stays on one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub text: String,
    /// Whether it begins a word. If not, it follows the piece before it with no space.
    pub starts_word: bool,
}

impl Piece {
    /// Returns the number of cells that it fills, one for each `char`.
    pub fn width(&self) -> usize {
        self.text.chars().count()
    }
}

/// Tells whether a word may break after its character at `index`. That must be a `-`
/// with two alphabetic characters directly before it and two directly after it.
fn can_break_after(word: &[char], index: usize) -> bool {
    let has_letters = |start: usize| {
        word.get(start..start + 2)
            .is_some_and(|pair| pair.iter().all(|c| c.is_alphabetic()))
    };
    word[index] == '-' && index >= 2 && has_letters(index - 2) && has_letters(index + 1)
}

/// Cuts a paragraph into pieces. Words are separated by runs of ASCII whitespace,
/// which is dropped, so a no-break space is part of its word. A word is cut again
/// wherever `can_break_after` allows, and the hyphen stays with the piece before.
/// The first piece of every word, even of the first, has `starts_word` set.
pub fn split_pieces(paragraph: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for word in paragraph.split_ascii_whitespace() {
        let word: Vec<char> = word.chars().collect();
        let mut start = 0;
        for end in 1..=word.len() {
            if end == word.len() || can_break_after(&word, end - 1) {
                pieces.push(Piece {
                    text: word[start..end].iter().collect(),
                    starts_word: start == 0,
                });
                start = end;
            }
        }
    }
    pieces
}

/// Cuts each piece that is wider than `width` into parts of that width, and a last
/// part with the rest. No hyphen is added. The first part keeps the piece's
/// `starts_word`, and the others don't start a word. A width of 0 counts as 1.
pub fn chop(pieces: &[Piece], width: usize) -> Vec<Piece> {
    let mut parts = Vec::new();
    for piece in pieces {
        let characters: Vec<char> = piece.text.chars().collect();
        for (index, part) in characters.chunks(width.max(1)).enumerate() {
            parts.push(Piece {
                text: part.iter().collect(),
                starts_word: piece.starts_word && index == 0,
            });
        }
    }
    parts
}

/// Writes pieces as one line, with a space before each that starts a word, unless it
/// is the first of them.
pub fn join_pieces(pieces: &[Piece]) -> String {
    let mut line = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        if piece.starts_word && index > 0 {
            line.push(' ');
        }
        line.push_str(&piece.text);
    }
    line
}
