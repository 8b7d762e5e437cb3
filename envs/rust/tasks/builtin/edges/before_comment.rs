//@ breaks "trailing {FILL} characters": trim_end_matches ~> trim_matches
//@ breaks "or all of it": .map_or(line, |(code, _)| code).trim_end_matches(FILL) ~> .map_or(line, |(code, _)| code.trim_end_matches(FILL))
//@ breaks "the first `marker`": split_once(marker) ~> split_once(&marker[..1])
//@ breaks "borrows from `line` alone": line.split_once ~> let line: &str = line.to_string().leak(); line.split_once

fn edge(g: &mut Gen) -> impl Debug {
    let marker = g.pick("#|//|-->|;é");
    let count = some_length(g, 9);
    let line = g.picks(count, "a|é|F|F|FF| |.|_|\t|M|M|/|-|;").concat();
    (line.replace('F', &FILL.to_string()).replace('M', &marker), marker)
}
