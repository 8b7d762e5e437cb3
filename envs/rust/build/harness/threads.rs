//! Watches the threads that a call starts, by wrapping the C library's `pthread_create`.
//!
//! The caller has the number 0, and the threads count from 1 in the order of their start. To see which of
//! them does some arithmetic, a probe passes numbers that overflow there: the panic gives the thread away.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::c_void;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::system;

type Routine = extern "C" fn(*mut c_void) -> *mut c_void;
type Create = unsafe extern "C" fn(*mut c_void, *const c_void, Routine, *mut c_void) -> i32;

#[derive(Default)]
struct State {
    /// For each thread that has ended, the nanoseconds of CPU time that it used.
    spent: Vec<Option<u64>>,
    /// The threads on which arithmetic has overflowed.
    overflows: Vec<usize>,
    returned: bool,
}

impl State {
    fn have_all_ended(&self) -> bool {
        self.spent.iter().all(Option::is_some)
    }
}

/// The threads that one caller has started, directly or not.
#[derive(Default)]
pub struct Threads {
    state: Mutex<State>,
    changed: Condvar,
}

thread_local! {
    /// The watch that this thread is under, and its number there.
    static CURRENT: Cell<Option<(&'static Threads, usize)>> = const { Cell::new(None) };
}

struct Start {
    routine: Routine,
    argument: *mut c_void,
    threads: &'static Threads,
    number: usize,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pthread_create(
    thread: *mut c_void,
    attributes: *const c_void,
    routine: Routine,
    argument: *mut c_void,
) -> i32 {
    // SAFETY: this is the C library's function of the same name.
    let create: Create = unsafe { std::mem::transmute(system::find_wrapped(c"pthread_create")) };
    let Some((threads, _)) = CURRENT.get() else {
        return unsafe { create(thread, attributes, routine, argument) };
    };
    let number = threads.update(|state| {
        state.spent.push(None);
        state.spent.len()
    });
    let start = Box::new(Start { routine, argument, threads, number });
    unsafe { create(thread, attributes, run_watched, Box::into_raw(start).cast()) }
}

extern "C" fn run_watched(start: *mut c_void) -> *mut c_void {
    // SAFETY: `pthread_create` boxed it for this thread alone.
    let Start { routine, argument, threads, number } = *unsafe { Box::from_raw(start.cast()) };
    CURRENT.set(Some((threads, number)));
    let before = system::thread_cpu_nanoseconds();
    let result = routine(argument);
    let spent = system::thread_cpu_nanoseconds() - before;
    threads.update(|state| state.spent[number - 1] = Some(spent));
    result
}

pub(crate) fn note_panic(message: &str) {
    if let Some((threads, number)) = CURRENT.get().filter(|_| message.ends_with("with overflow")) {
        threads.update(|state| state.overflows.push(number));
    }
}

impl Threads {
    /// Watches the threads that this one starts from now on.
    pub fn watch() -> &'static Threads {
        let threads: &Threads = Box::leak(Box::default());
        CURRENT.set(Some((threads, 0)));
        threads
    }

    /// The number of the thread that asks.
    pub fn current() -> usize {
        CURRENT.get().map_or(0, |(_, number)| number)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    fn wait_until(&self, is_done: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        self.changed.wait_while(self.lock(), |state| !is_done(state)).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count_started(&self) -> usize {
        self.lock().spent.len()
    }

    /// The threads that have ended, as a bit for each number.
    pub fn find_ended(&self) -> u128 {
        (1..128).zip(&self.lock().spent).map(|(number, spent)| u128::from(spent.is_some()) << number).sum()
    }

    /// Whether `wanted` threads each used this much CPU time. It is true where the clock is too coarse to tell.
    pub fn were_busy(&self, wanted: usize, microseconds: u64) -> bool {
        let is_enough = |state: &State| {
            state.spent.iter().flatten().filter(|&&spent| spent >= microseconds * 1000).count() >= wanted
        };
        system::is_cpu_clock_coarse() || is_enough(&self.wait_until(|s| is_enough(s) || s.have_all_ended()))
    }

    /// Blocks until `is_done` holds, or for at most about this long.
    pub fn stall(milliseconds: u64, is_done: &dyn Fn() -> bool) {
        for _ in (0..milliseconds).take_while(|_| !is_done()) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Returns the threads on which `call(part)` overflows, as soon as there are `wanted`.
///
/// The call gets a thread of its own, because right code may wait for ever once a worker has panicked.
pub fn find_overflows(wanted: usize, call: fn(usize), part: usize) -> Vec<usize> {
    let threads: &Threads = Box::leak(Box::default());
    CURRENT.set(None);
    std::thread::spawn(move || {
        CURRENT.set(Some((threads, 0)));
        let _ = catch_unwind(AssertUnwindSafe(|| call(part)));
        threads.update(|state| state.returned = true);
    });
    threads
        .wait_until(|s| s.overflows.len() >= wanted || (s.returned && s.have_all_ended()))
        .overflows
        .clone()
}

/// `call(part)` overflows in that part of the work. Says whether each part has a started thread to itself,
/// or `None` if nothing overflows, as with atomics.
pub fn overflows_apart(parts: usize, call: fn(usize)) -> Option<bool> {
    let found: Vec<usize> =
        (0..parts).filter_map(|part| find_overflows(1, call, part).first().copied()).collect();
    let workers: BTreeSet<_> = found.iter().filter(|&&number| number > 0).collect();
    (!found.is_empty()).then_some(workers.len() == found.len())
}
