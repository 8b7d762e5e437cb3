pub struct Stack<T>(Vec<T>);

impl<T> Stack<T> {
    pub fn empty() -> Self {
        Self(vec![])
    }

    pub fn push(&mut self, item: T) -> Option<T> {
        let oldest = (self.0.len() == CAPACITY).then(|| self.0.remove(0));
        self.0.push(item);
        oldest
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }
}
