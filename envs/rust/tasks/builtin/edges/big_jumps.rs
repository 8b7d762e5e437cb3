//@ breaks "by more than": > JUMP ~> >= JUMP
//@ breaks "the one before it": (readings[i] - readings[i - 1]) ~> (readings[i].abs() - readings[i - 1].abs())

fn edge(g: &mut Gen) -> impl Debug {
    let (count, mut reading) = (some_length(g, 14), [0, -20, HUGE][g.size(0..3)]);
    g.list(count, |g| {
        let step = [0, JUMP, -JUMP, 3 * JUMP][g.size(0..4)];
        reading += near(g, step);
        reading
    })
}
