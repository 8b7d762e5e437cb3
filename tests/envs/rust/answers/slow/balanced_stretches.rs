pub fn stretches(values: &[i64], modulus: i64) -> (usize, usize) {
    let (mut count, mut longest) = (0, 0);
    for start in 0..values.len() {
        let mut sum = 0;
        for (length, value) in (1..).zip(&values[start..]) {
            sum += value;
            if sum.rem_euclid(modulus) == REMAINDER {
                count += 1;
                longest = length.max(longest);
            }
        }
    }
    (count, longest)
}
