pub fn readings(size: usize, steps: &[(usize, usize, i64)]) -> Vec<i64> {
    let mut cells = vec![START; size];
    let mut readings = Vec::new();
    for &(from, to, amount) in steps {
        cells[from..=to].iter_mut().for_each(|cell| *cell += amount);
        readings.push(cells[from / SHRINK..=to].iter().sum());
    }
    readings
}
