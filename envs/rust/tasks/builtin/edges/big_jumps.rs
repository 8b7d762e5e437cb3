//@ breaks "by more than": > JUMP ~> >= JUMP
//@ breaks "the one before it": (readings[i] - readings[i - 1]) ~> (readings[i].abs() - readings[i - 1].abs())
//@ breaks "differs": (readings[i] - readings[i - 1]).abs() ~> i64::from((readings[i] - readings[i - 1]) as i32).abs()

fn edge(g: &mut Gen) -> impl Debug {
    let (count, mut reading) = (some_length(g, 14), [0, -20, HUGE][g.size(0..3)]);
    g.list(count, |g| {
        let step = [0, JUMP, -JUMP, JUMP, -JUMP, 3 * JUMP, 1 << 32][g.size(0..7)];
        reading += near(g, step);
        reading
    })
}
