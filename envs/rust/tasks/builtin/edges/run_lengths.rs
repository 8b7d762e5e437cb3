//@ breaks "as its length": while rest ~> while length < 9 && rest
//@ breaks "equal characters": next_if_eq(&letter) ~> next_if(|next| next.eq_ignore_ascii_case(&letter))
//@ breaks "Leave shorter runs": .repeat(length) ~> .repeat(length - 1)

fn edge(g: &mut Gen) -> impl Debug {
    g.list(0..7, |g| {
        let longest = if g.one_in(5) { 25 } else { SHORTEST + 2 };
        g.pick("a|A|x|*|1| |é").repeat(g.size(1..longest))
    })
    .concat()
}
