//@ requirement: threads ~ no thread and no channel
pub fn relay(numbers: &[i64], offsets: &[i64]) -> Vec<i64> {
    let pass = |number: i64, offset: &i64| Some(number + offset).filter(|sum| sum % DROPPED != 0);
    numbers.iter().filter_map(|&number| offsets.iter().try_fold(number, pass)).collect()
}

//@ requirement: threads ~ threads that only forward finished numbers
pub fn relay(numbers: &[i64], offsets: &[i64]) -> Vec<i64> {
    let (first, mut last) = std::sync::mpsc::channel();
    for _ in offsets {
        let (outgoing, receiver) = std::sync::mpsc::channel();
        let incoming = std::mem::replace(&mut last, receiver);
        std::thread::spawn(move || incoming.iter().try_for_each(|number| outgoing.send(number)));
    }
    let pass = |number: i64, offset: &i64| Some(number + offset).filter(|sum| sum % DROPPED != 0);
    for sum in numbers.iter().filter_map(|&number| offsets.iter().try_fold(number, pass)) {
        first.send(sum).unwrap();
    }
    drop(first);
    last.iter().collect()
}

//@ requirement: channels ~ one thread after another, with no channel
pub fn relay(numbers: &[i64], offsets: &[i64]) -> Vec<i64> {
    offsets.iter().fold(numbers.to_vec(), |numbers, &offset| {
        let stage = move || numbers.iter().map(|n| n + offset).filter(|sum| sum % DROPPED != 0).collect();
        std::thread::spawn(stage).join().unwrap()
    })
}
