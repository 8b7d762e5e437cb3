//@ breaks "in base": number > 0 ~> number > 1
//@ breaks "Write the number": let mut sum = 0; ~> let mut sum = 0; number &= u64::from(u32::MAX);
//@ breaks "add the results up": let mut sum = 0; ~> let mut sum = u64::from(number == 0);

fn edge(g: &mut Gen) -> impl Debug {
    match g.size(0..4) {
        0 => g.size(0..3) as u64,
        1 => BASE.pow(g.size(1..15) as u32) - g.size(0..2) as u64,
        2 => u64::MAX - g.int(0..HUGE) as u64,
        _ => g.int(0..HUGE) as u64,
    }
}
