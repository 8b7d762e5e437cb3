//! Records what the cases did, in memory mapped from a file that only the grader still has open.
//! A submission has neither a path nor a descriptor through which to forge a record.
//!
//! A record is a line of fields separated by 0x1f, the first of which is its kind. A NUL ends them all.

use std::collections::BTreeSet;
use std::fmt::{self, Debug, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::system;

const MAX_VALUE_BYTES: usize = 512 << 10;

/// The part of the file that is not yet written.
static UNWRITTEN: Mutex<&'static mut [u8]> = Mutex::new(&mut []);
/// What this case has reported so far, so that an assertion in a loop reports each value only once.
static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
static STARTED: AtomicU64 = AtomicU64::new(0);
static STOPPED: AtomicU64 = AtomicU64::new(0);

pub(crate) fn open() {
    *UNWRITTEN.lock().unwrap() = system::map_records();
}

pub(crate) fn record(fields: &[&str]) {
    let mut unwritten = UNWRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut left = fields.len();
    for field in fields {
        if field.len() + 1 >= unwritten.len() {
            system::_exit(system::FLOODED);
        }
        left -= 1;
        let (used, rest) = std::mem::take(&mut *unwritten).split_at_mut(field.len() + 1);
        used[..field.len()].copy_from_slice(field.as_bytes());
        used[field.len()] = if left == 0 { b'\n' } else { 0x1f };
        rest[0] = 0;
        *unwritten = rest;
    }
}

fn record_once(fields: &[&str]) {
    if REPORTED.lock().unwrap_or_else(PoisonError::into_inner).insert(fields.join("\x1f")) {
        record(fields);
    }
}

/// Replaces the characters that separate fields and records.
pub(crate) fn escape_field(text: String) -> String {
    let bytes = text.as_bytes();
    if bytes.contains(&b'\n') || bytes.contains(&0x1f) || bytes.contains(&0) {
        return text.replace('\n', "\x1e").replace(['\x1f', '\0'], " ");
    }
    text
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_VALUE_BYTES {
            system::_exit(system::FLOODED);
        }
        self.0.push_str(text);
        Ok(())
    }
}

fn format_value(value: &dyn Debug) -> String {
    let mut text = Bounded(String::new());
    let _ = write!(text, "{value:?}");
    escape_field(text.0)
}

pub(crate) fn start_case() {
    let mut reported = REPORTED.lock().unwrap_or_else(PoisonError::into_inner);
    if !reported.is_empty() {
        reported.clear();
    }
    start_clock();
}

/// Starts the case's clock again, so that reading the arguments isn't timed.
pub(crate) fn start_clock() {
    STOPPED.store(0, Relaxed);
    STARTED.store(system::cpu_nanoseconds(), Relaxed);
}

/// The nanoseconds of CPU time that the case has used.
pub(crate) fn read_clock() -> u64 {
    let stopped = STOPPED.load(Relaxed);
    (if stopped == 0 { system::cpu_nanoseconds() } else { stopped }) - STARTED.load(Relaxed)
}

/// Stops the clock and reports the answer to a generated case.
pub fn report_answer(answer: &dyn Debug) {
    STOPPED.store(system::cpu_nanoseconds(), Relaxed);
    record(&["value", "0", "", &format_value(answer)]);
}

/// Reports the value that reached an assertion, for the grader to compare.
pub fn report_value<T: Debug + ?Sized>(assertion: usize, value: &T) {
    record_value(assertion, std::any::type_name::<T>(), &value);
}

fn record_value(assertion: usize, kind: &str, value: &dyn Debug) {
    record_once(&["value", &assertion.to_string(), kind, &format_value(value)]);
}

/// One side of a comparison. It shows as an empty string if its type doesn't implement `Debug`.
///
/// Both `format_side`s take `self` by value, where Rust looks first. So a submission's trait with a method of
/// that name loses to the inherent one, and is an ambiguity error beside `Opaque`'s.
pub struct Side<'a, T: ?Sized>(pub &'a T);

impl<T: Debug + ?Sized> Side<'_, T> {
    pub fn format_side(self) -> String {
        format_value(&self.0)
    }
}

pub trait Opaque: Sized {
    fn format_side(self) -> String {
        String::new()
    }
}

impl<T: ?Sized> Opaque for Side<'_, T> {}

/// Fails as `assert_eq!` does. Sides that are equal but print differently are reported to the grader.
pub fn report_comparison(assertion: usize, [left, right]: [String; 2], kinds: [&str; 2], equal: bool) {
    assert!(equal, "assertion `left == right` failed: left is {left}, right is {right}");
    if left != right {
        let kind = if kinds[0] == kinds[1] { "same_type" } else { "other_type" };
        record_once(&[kind, &assertion.to_string(), &left, &right]);
    }
}
