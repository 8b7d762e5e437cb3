//@ breaks "as its length": while rest ~> while length < 9 && rest
//@ breaks "equal characters": next_if_eq(&letter) ~> next_if(|next| next.eq_ignore_ascii_case(&letter))
//@ breaks "Leave shorter runs": .repeat(length) ~> .repeat(length - 1)
//@ breaks "its length": while rest.next_if_eq ~> while length < 255 && rest.next_if_eq

fn edge(g: &mut Gen) -> impl Debug {
    g.list(0..7, |g| {
        let length = if g.one_in(4) { some_length(g, 25) } else { 1..SHORTEST + 2 };
        g.pick("a|A|x|*|1| |é").repeat(g.size(length))
    })
    .concat()
}
