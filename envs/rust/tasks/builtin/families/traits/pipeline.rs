//! # A pipeline of closures
//! `then` adds a stage. `run` passes a value through the stages in order, and goes through all of them
//! {PASSES} times; it gives `None` as soon as a stage does. Stages may borrow, and may keep state.
//@ hard train
//@ broken: Option<T> + 'a) -> Self ~> Option<T>) -> Self
//@ wrong: self.stages.push(Box::new(stage)) ~> self.stages.insert(0, Box::new(stage))
//@ requires any_type: a pipeline must pass on a value of any type, as its signature says
//@ requires any_stages: a pipeline must run all its stages, however many there are, each time that `run` is called

const PASSES: usize = 2; // or 3 or 4

type Stage<'a, T> = Box<dyn FnMut(T) -> Option<T> + 'a>;

pub struct Pipeline<'a, T> {
    stages: Vec<Stage<'a, T>>,
}

impl<'a, T> Pipeline<'a, T> {
    pub fn empty() -> Self {
        Pipeline { stages: Vec::new() }
    }

    pub fn then(mut self, stage: impl FnMut(T) -> Option<T> + 'a) -> Self {
        self.stages.push(Box::new(stage));
        self
    }

    pub fn run(&mut self, mut value: T) -> Option<T> {
        for _ in 0..PASSES {
            for stage in &mut self.stages {
                value = stage(value)?;
            }
        }
        Some(value)
    }
}

fn check(start: i64, step: i64, limit: i64) -> (Option<i64>, Vec<i64>) {
    let mut seen = Vec::new();
    let result = Pipeline::empty()
        .then(|n: i64| Some(n * 2 + step))
        .then(|n| {
            seen.push(n);
            (n < limit).then_some(n - 1)
        })
        .run(start);
    (result, seen)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.int(0..10), g.int(0..6), g.int(10..150))
}

fn probe_any_type() -> bool {
    struct Bare<'a>(&'a mut i64);
    let mut number = 1;
    let _: Option<Bare> = Pipeline::empty().then(|bare: Bare| Some(bare)).run(Bare(&mut number));
    true
}

fn probe_any_stages() -> bool {
    [0, 1, 9].into_iter().all(|stages| {
        let mut pipeline = Pipeline::empty();
        for _ in 0..stages {
            pipeline = pipeline.then(|n: i64| Some(n + 1));
        }
        let added = stages * PASSES as i64;
        pipeline.run(0) == Some(added) && pipeline.run(5) == Some(5 + added)
    })
}
