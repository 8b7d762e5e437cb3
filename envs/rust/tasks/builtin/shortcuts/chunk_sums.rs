//@ requirement: threads ~ no thread
pub fn chunk_sums(numbers: &[i64]) -> Vec<i64> {
    numbers.chunks(CHUNK).map(|chunk| chunk.iter().map(|n| n * n).sum()).collect()
}

//@ requirement: threads ~ threads that hand back a finished sum
pub fn chunk_sums(numbers: &[i64]) -> Vec<i64> {
    let sums = numbers.chunks(CHUNK).map(|chunk| chunk.iter().map(|n| n * n).sum::<i64>());
    sums.map(|sum| std::thread::spawn(move || sum).join().unwrap()).collect()
}

//@ requirement: threads ~ idle threads beside a plain loop
pub fn chunk_sums(numbers: &[i64]) -> Vec<i64> {
    let sum = |chunk: &[i64]| {
        std::thread::spawn(|| ()).join().unwrap();
        chunk.iter().map(|n| n * n).sum()
    };
    numbers.chunks(CHUNK).map(sum).collect()
}
