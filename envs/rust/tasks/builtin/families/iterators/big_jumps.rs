//! # Big jumps
//! Return each index whose reading differs from the one before it by more than {JUMP}, in either direction.
//@ easy validation
//@ broken: readings[i - 1] ~> readings.get(i - 1)
//@ wrong: .abs() > JUMP ~> > JUMP

const JUMP: i64 = 3; // or 5 or 6 or 8

pub fn big_jumps(readings: &[i64]) -> Vec<usize> {
    (1..readings.len()).filter(|&i| (readings[i] - readings[i - 1]).abs() > JUMP).collect()
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(0..11, 0..20)
}
