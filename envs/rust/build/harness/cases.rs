//! Runs the cases in turn. When one kills this process, the grader starts another for the rest.
//!
//! Standard input is a line `CPU_MS WALL_MS` (the limits of one case), then a line for each case.
//! A line that starts with `!` names a probe.
//! Descriptor 3 is the file for the records, and 4 is the compiled submission.

use std::any::Any;
use std::fmt::Debug;
use std::io::{self, Write};
use std::panic;

use crate::report::{self, escape_field, record};
use crate::{system, threads, Input};

const MAX_MESSAGE_CHARACTERS: usize = 2000;

pub fn run_cases() {
    let text: &'static str = io::read_to_string(io::stdin()).expect("cases").leak();
    let (limits, cases) = text.split_once('\n').expect("a line of limits");
    let limits: Vec<i64> = limits.split(' ').map(|limit| limit.parse().expect("a limit")).collect();
    system::die_on_closed_pipe();
    report::open();
    record(&["started"]);
    let Some((entry, probe)) = system::load_entries() else { system::_exit(system::UNLOADABLE) };
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().filter(|place| place.file() == "<anon>");
        let line = place.map_or(0, |place| place.line()).to_string();
        let message = extract_message(panic.payload());
        record(&["panic", &line, &message]);
        threads::note_panic(&message);
    }));
    for case in cases.lines() {
        system::set_timeouts(limits[0], limits[1]);
        report::start_case();
        let (called, line) = probe.zip(case.strip_prefix('!')).unwrap_or((entry, case));
        let outcome = panic::catch_unwind(|| called(&mut Input::new(line)));
        let time = report::read_clock().to_string();
        match outcome {
            Ok(()) => record(&["end", "returned", &time, ""]),
            Err(payload) => record(&["end", "panicked", &time, &extract_message(&*payload)]),
        }
        // The byte 0x1d separates this case's output from the next one's.
        let _ = io::stdout().write_all(b"\x1d").and(io::stdout().flush());
        let _ = io::stderr().write_all(b"\x1d");
    }
    system::_exit(0);
}

fn extract_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("");
    escape_field(text.chars().take(MAX_MESSAGE_CHARACTERS).collect())
}

/// What a `#[test]` function may return.
pub trait Returned {
    fn check(self);
}

impl Returned for () {
    fn check(self) {}
}

impl<T: Returned, E: Debug> Returned for Result<T, E> {
    fn check(self) {
        self.expect("the test returned an error").check()
    }
}
