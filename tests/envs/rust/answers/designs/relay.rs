//@ bounded channels, fed by one more thread
use std::sync::mpsc::sync_channel;

pub fn relay(numbers: &[i64], offsets: &[i64]) -> Vec<i64> {
    std::thread::scope(|scope| {
        let (first, mut last) = sync_channel(0);
        scope.spawn(move || numbers.iter().for_each(|&number| first.send(number).unwrap()));
        for offset in offsets {
            let (sender, next) = sync_channel(0);
            scope.spawn(move || {
                for sum in last.iter().map(|number| number + offset).filter(|sum| sum % DROPPED != 0) {
                    sender.send(sum).unwrap();
                }
            });
            last = next;
        }
        last.iter().collect()
    })
}

//@ wrapping arithmetic, joined before the results are read
use std::sync::mpsc::channel;

pub fn relay(numbers: &[i64], offsets: &[i64]) -> Vec<i64> {
    let (first, mut last) = channel::<i64>();
    let mut workers = Vec::new();
    for &offset in offsets {
        let (sender, next) = channel();
        workers.push(std::thread::spawn(move || {
            while let Ok(number) = last.recv() {
                let sum = number.wrapping_add(offset);
                if sum % DROPPED != 0 {
                    sender.send(sum).unwrap();
                }
            }
        }));
        last = next;
    }
    numbers.iter().for_each(|&number| first.send(number).unwrap());
    drop(first);
    workers.into_iter().for_each(|worker| worker.join().unwrap());
    last.iter().collect()
}
