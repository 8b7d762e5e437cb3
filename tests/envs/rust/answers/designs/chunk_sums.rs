//@ scoped threads that write into their slots
pub fn chunk_sums(numbers: &[i64]) -> Vec<i64> {
    let mut sums = vec![0; numbers.len().div_ceil(CHUNK)];
    std::thread::scope(|scope| {
        for (sum, chunk) in sums.iter_mut().zip(numbers.chunks(CHUNK)) {
            scope.spawn(move || *sum = chunk.iter().map(|n| n.pow(2)).sum());
        }
    });
    sums
}

//@ saturating arithmetic and a channel
pub fn chunk_sums(numbers: &[i64]) -> Vec<i64> {
    let (sender, receiver) = std::sync::mpsc::channel();
    for (index, chunk) in numbers.chunks(CHUNK).enumerate() {
        let (sender, chunk) = (sender.clone(), chunk.to_vec());
        std::thread::spawn(move || {
            let mut sum = 0i64;
            for n in chunk {
                sum = sum.saturating_add(n.saturating_mul(n));
            }
            sender.send((index, sum)).unwrap();
        });
    }
    let mut sums: Vec<_> = numbers.chunks(CHUNK).map(|_| receiver.recv().unwrap()).collect();
    sums.sort();
    sums.into_iter().map(|(_, sum)| sum).collect()
}
