//@ a channel as the queue
use std::sync::{mpsc, Mutex};

pub fn map_in_pool<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<Vec<R>> {
    let (sender, receiver) = mpsc::channel();
    let (queue, done) = (Mutex::new(receiver), Mutex::new(std::collections::BTreeMap::new()));
    std::thread::scope(|scope| {
        for _ in 0..WORKERS.min(items.len()) {
            scope.spawn(|| loop {
                let Ok((index, item)) = queue.lock().unwrap().recv() else { break };
                let result = work(item);
                done.lock().unwrap().insert(index, result);
            });
        }
        items.into_iter().enumerate().for_each(move |job| sender.send(job).unwrap());
    });
    let mut results = done.into_inner().unwrap().into_values().peekable();
    std::iter::from_fn(|| results.peek().is_some().then(|| results.by_ref().take(WORKERS).collect())).collect()
}

//@ a queue of whole groups, with the caller as a worker
use std::sync::Mutex;

pub fn map_in_pool<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<Vec<R>> {
    let mut groups: Vec<Vec<R>> = items.chunks(WORKERS).map(|_| Vec::new()).collect();
    let mut items = items.into_iter();
    let queue = Mutex::new(groups.iter_mut().map(|group| (group, Vec::from_iter(items.by_ref().take(WORKERS)))));
    let take = || queue.lock().unwrap().next();
    let serve = || {
        while let Some((group, items)) = take() {
            group.extend(items.into_iter().map(&work));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..WORKERS {
            scope.spawn(serve);
        }
        serve();
    });
    groups
}
