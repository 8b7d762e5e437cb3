//@ requirement: any type ~ only for items that can be copied
pub struct Stack<T>(Vec<T>);

impl<T: Copy> Stack<T> {
    pub fn empty() -> Self {
        Stack(Vec::new())
    }

    pub fn push(&mut self, item: T) -> Option<T> {
        self.0.push(item);
        (self.0.len() > CAPACITY).then(|| self.0.remove(0))
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }
}
