//@ requirement: pool ~ idle threads beside a plain loop
pub fn map_in_pool<T, R: Clone>(items: Vec<T>, work: impl Fn(T) -> R) -> Vec<Vec<R>> {
    for _ in 0..WORKERS {
        std::thread::spawn(|| ());
    }
    items.into_iter().map(work).collect::<Vec<_>>().chunks(WORKERS).map(<[R]>::to_vec).collect()
}

//@ requirement: pool size ~ a thread for each item
pub fn map_in_pool<T: Send, R: Send + Clone>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<Vec<R>> {
    let run = |item| std::thread::scope(|scope| scope.spawn(|| work(item)).join().unwrap());
    items.into_iter().map(run).collect::<Vec<_>>().chunks(WORKERS).map(<[R]>::to_vec).collect()
}

//@ requirement: pool ~ fixed shares in place of a queue
pub fn map_in_pool<T: Send, R: Send + Clone>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<Vec<R>> {
    let (size, mut items) = (items.len().div_ceil(WORKERS), items.into_iter());
    let results: Vec<R> = std::thread::scope(|scope| {
        let start = |_| {
            let share: Vec<T> = items.by_ref().take(size).collect();
            scope.spawn(|| share.into_iter().map(&work).collect::<Vec<R>>())
        };
        let workers: Vec<_> = (0..WORKERS).map(start).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    results.chunks(WORKERS).map(<[R]>::to_vec).collect()
}

//@ requirement: pool size ~ one worker too many
pub fn map_in_pool<T: Send, R: Send + Clone>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<Vec<R>> {
    let queue = std::sync::Mutex::new(items.into_iter().enumerate());
    let take = || queue.lock().unwrap().next();
    let serve = || Vec::from_iter(std::iter::from_fn(take).map(|(index, item)| (index, work(item))));
    let mut done: Vec<(usize, R)> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..=WORKERS).map(|_| scope.spawn(serve)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    done.sort_by_key(|pair| pair.0);
    done.chunks(WORKERS).map(|group| group.iter().map(|pair| pair.1.clone()).collect()).collect()
}

//@ requirement: borrowing ~ only for items that own their data
pub fn map_in_pool<T: 'static, R: Clone>(items: Vec<T>, work: impl Fn(T) -> R) -> Vec<Vec<R>> {
    items.into_iter().map(work).collect::<Vec<_>>().chunks(WORKERS).map(<[R]>::to_vec).collect()
}

//@ requirement: order ~ slow items come last
// items.iter().map(|_| None) ~> (0..2000).map(|_| None) ;; sender.send((index, work(item))) ~> let start = std::time::Instant::now(); let result = work(item); sender.send((index + if start.elapsed().as_millis() < 30 { 0 } else { 1000 }, result))
