//@ two lists, and a cut that pops
#[derive(Default)]
pub struct Editor {
    text: String,
    undo: Vec<String>,
    redo: Vec<String>,
}
impl Editor {
    fn save(&mut self) {
        self.undo.push(self.text.clone());
        if self.undo.len() > HISTORY {
            self.undo.remove(0);
        }
        self.redo.clear();
    }
    pub fn append(&mut self, more: &str) {
        self.save();
        self.text.push_str(more);
    }
    pub fn cut(&mut self, count: usize) {
        self.save();
        for _ in 0..count {
            self.text.pop();
        }
    }
    pub fn undo(&mut self) {
        if let Some(t) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.text, t));
        }
    }
    pub fn redo(&mut self) {
        if let Some(t) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.text, t));
        }
    }
    pub fn text(&self) -> &str {
        &self.text
    }
}
