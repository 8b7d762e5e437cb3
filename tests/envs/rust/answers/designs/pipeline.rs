//@ nested folds
type Stage<'a, T> = Box<dyn FnMut(T) -> Option<T> + 'a>;
pub struct Pipeline<'a, T> {
    stages: Vec<Stage<'a, T>>,
}
impl<'a, T> Pipeline<'a, T> {
    pub fn empty() -> Self {
        Self { stages: vec![] }
    }
    pub fn then(mut self, stage: impl FnMut(T) -> Option<T> + 'a) -> Self {
        self.stages.push(Box::new(stage));
        self
    }
    pub fn run(&mut self, value: T) -> Option<T> {
        (0..PASSES).try_fold(value, |v, _| self.stages.iter_mut().try_fold(v, |v, s| s(v)))
    }
}
