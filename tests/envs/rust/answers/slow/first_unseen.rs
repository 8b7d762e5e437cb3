pub fn limit_repeats(numbers: Vec<i64>) -> Vec<i64> {
    let mut kept: Vec<i64> = Vec::new();
    for number in numbers {
        if kept.iter().filter(|other| other.abs() == number.abs()).count() < ALLOWED {
            kept.push(number);
        }
    }
    kept
}
