//! # Steep inversions
//! Count the pairs of indices `i < j` with `values[i] > {FACTOR} * values[j] + {MARGIN}`. There may be
//! thousands of values.
//@ expert train
//@ broken: let (left, right) = values.split_at_mut(middle); ~> let (left, right) = (&mut values[..middle], &mut values[middle..]);
//@ wrong: left[low] <= FACTOR ~> left[low] < FACTOR
//@ size: There may be thousands of values
//@ slack: 3

const FACTOR: i64 = 2; // or 1 or 3
const MARGIN: i64 = 0; // or 1 or 3

fn sort_and_count(values: &mut [i64], spare: &mut [i64]) -> usize {
    if values.len() < 2 {
        return 0;
    }
    let middle = values.len() / 2;
    let (left, right) = values.split_at_mut(middle);
    let mut count = sort_and_count(left, spare) + sort_and_count(right, spare);
    let (mut low, mut taken, mut filled) = (0, 0, 0);
    for &value in right.iter() {
        while low < middle && left[low] <= FACTOR * value + MARGIN {
            low += 1;
        }
        count += middle - low;
        while taken < middle && left[taken] <= value {
            spare[filled] = left[taken];
            (taken, filled) = (taken + 1, filled + 1);
        }
        spare[filled] = value;
        filled += 1;
    }
    values.copy_within(taken..middle, filled);
    values[..filled].copy_from_slice(&spare[..filled]);
    count
}

pub fn steep_inversions(values: &[i64]) -> usize {
    sort_and_count(&mut values.to_vec(), &mut vec![0; values.len()])
}

fn input(g: &mut Gen) -> impl Debug {
    g.ints(3..18, -6..12)
}

fn large(g: &mut Gen) -> impl Debug {
    g.ints(12000..12001, -9999..9999)
}
