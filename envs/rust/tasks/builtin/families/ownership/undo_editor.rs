//! # An editor with undo
//! `append` adds text and `cut` removes up to so many characters from the end. Each is one edit, even if it
//! changes nothing, and forgets what could be redone. `undo` takes back the last edit, but only the last
//! {HISTORY} are remembered; `redo` makes an undone edit again. Both do nothing if there is none.
//@ expert validation
//@ broken: self.future.push(replace(&mut self.text, earlier)); ~> self.future.push(self.text); self.text = earlier;
//@ wrong: self.future.clear(); ~>
//@ requires any_count: `cut` must remove up to as many characters as it is asked to, as one edit even for 0

use std::collections::VecDeque;
use std::mem::replace;

const HISTORY: usize = 2; // or 1 or 3

#[derive(Default)]
pub struct Editor {
    text: String,
    past: VecDeque<String>,
    future: Vec<String>,
}

impl Editor {
    fn remember(&mut self, text: String) {
        self.past.push_back(replace(&mut self.text, text));
        if self.past.len() > HISTORY {
            self.past.pop_front();
        }
    }

    pub fn append(&mut self, more: &str) {
        self.future.clear();
        self.remember(format!("{}{more}", self.text));
    }

    pub fn cut(&mut self, count: usize) {
        let kept = self.text.chars().count().saturating_sub(count);
        self.future.clear();
        self.remember(self.text.chars().take(kept).collect());
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(replace(&mut self.text, earlier));
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.future.pop() {
            self.remember(later);
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

fn check(commands: &[&str]) -> Vec<String> {
    let mut editor = Editor::default();
    let mut texts = Vec::new();
    for &command in commands {
        match command {
            "<" => editor.undo(),
            ">" => editor.redo(),
            "-" => editor.cut(2),
            more => editor.append(more),
        }
        texts.push(editor.text().to_string());
    }
    texts
}

fn input(g: &mut Gen) -> impl Debug {
    g.picks(3..7, "a|bé|c d|e f g|-|< <|< < <|< x >|>")
        .join(" ")
        .split(' ')
        .map(String::from)
        .collect::<Vec<_>>()
}

fn probe_any_count() -> bool {
    [(0, "abécd"), (1, "abéc"), (3, "ab"), (99, "")].into_iter().all(|(count, rest)| {
        let mut editor = Editor::default();
        editor.append("abécd");
        editor.cut(count);
        let is_cut = editor.text() == rest;
        editor.undo();
        is_cut && editor.text() == "abécd"
    })
}
