//@ breaks "Each booking is": |booking| booking.1); ~> |booking| booking.0);
//@ breaks "starts at least": booking.1 + CLEANING <= start ~> booking.1 + CLEANING - 1 <= start
//@ breaks "the fewest bookings": taken.max(best[index]) ~> if taken.0 >= best[index].0 { taken } else { best[index] }
//@ breaks "the fewest bookings": taken.max(best[index]) ~> if taken.0 > best[index].0 { taken } else { best[index] }
//@ breaks "the highest total pay": (total, count) } ~> (total, count.max(bookings.len().min(1))) }

fn edge(g: &mut Gen) -> impl Debug {
    let (count, unit) = (short_length(g, 14), if g.one_in(6) { HUGE } else { 1 });
    g.list(count, |g| {
        let start = g.int(0..16);
        (start, start + g.int(1..8), unit * g.int(0..4))
    })
}
