//@ breaks "a thread for each offset": in offsets { ~> in offsets.iter().rev() {
//@ breaks "a multiple of": sum % DROPPED != 0 ~> sum % DROPPED > 0
//@ breaks "a multiple of": sum % DROPPED != 0 ~> (sum == 0 || sum % DROPPED != 0)
//@ breaks "what comes out": last.iter() ~> last.iter().filter(|number| number % DROPPED != 0)

fn edge(g: &mut Gen) -> impl Debug {
    let (stages, offsets) = (short_length(g, 5), scale(g, HUGE));
    (some_numbers(g, 14, HUGE), g.ints(stages, offsets))
}
