//! # Before the comment
//! Return the part of the line before the first `marker`, or all of it if there is none, without trailing
//! {FILL} characters. The result borrows from `line` alone.
//@ easy test
//@ broken: <'a>(line: &'a str, marker: &str) -> &'a str ~> (line: &str, marker: &str) -> &str
//@ wrong: line.split_once ~> line.rsplit_once
//@ requires borrowing: the result must borrow from `line`, not from a copy

const FILL: char = ' '; // or '.' or '_'

pub fn before_comment<'a>(line: &'a str, marker: &str) -> &'a str {
    line.split_once(marker).map_or(line, |(code, _)| code).trim_end_matches(FILL)
}

fn check<'a>(line: &'a str, marker: &str) -> &'a str {
    let marker = marker.to_string();
    before_comment(line, &marker)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.words(2..5, 1..5, "ab ._").join(&g.pick("#|#|//")), g.pick("#|#|//"))
}

fn probe_borrowing() -> bool {
    let line = format!("ab{FILL}#cd");
    borrows(before_comment(&line, "#"), &line) && borrows(before_comment(&line, "//"), &line)
}
