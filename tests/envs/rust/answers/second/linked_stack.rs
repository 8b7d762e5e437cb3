#[derive(Default)]
pub struct Stack(Option<Box<(i64, Stack)>>);

impl Stack {
    pub fn push(&mut self, value: i64) {
        self.0 = Some(Box::new((value, std::mem::take(self))));
    }

    pub fn pop(&mut self) -> Option<i64> {
        let (value, rest) = *self.0.take()?;
        *self = rest;
        Some(value)
    }

    pub fn reverse(&mut self) {
        let mut old = std::mem::take(self);
        while let Some(value) = old.pop() {
            self.push(value);
        }
    }

    pub fn prune(&mut self) {
        if let Some(value) = self.pop() {
            self.prune();
            if value % DIVISOR != 0 {
                self.push(value);
            }
        }
    }
}
