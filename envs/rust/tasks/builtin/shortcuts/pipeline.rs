//@ requirement: any type ~ only for numbers
pub struct Pipeline<'a>(Vec<Box<dyn FnMut(i64) -> Option<i64> + 'a>>);

impl<'a> Pipeline<'a> {
    pub fn empty() -> Self {
        Pipeline(Vec::new())
    }

    pub fn then(mut self, stage: impl FnMut(i64) -> Option<i64> + 'a) -> Self {
        self.0.push(Box::new(stage));
        self
    }

    pub fn run(&mut self, value: i64) -> Option<i64> {
        (0..PASSES).try_fold(value, |value, _| self.0.iter_mut().try_fold(value, |value, stage| stage(value)))
    }
}

//@ requirement: any stages ~ two stages only
// in &mut self.stages ~> in self.stages.iter_mut().take(2)

//@ requirement: any stages ~ runs once
// Some(value) } ~> self.stages.clear(); Some(value) }
