//! The few calls of the C library that the runner needs, for Linux on x86-64 and arm64.

use std::ffi::{c_char, c_void, CStr};
use std::fs::File;
use std::os::fd::FromRawFd;
use std::ptr::null_mut;

use crate::Input;

/// The exit status when the reported values were too long.
pub const FLOODED: i32 = 113;
/// The exit status when the submission could not be loaded.
pub const UNLOADABLE: i32 = 114;
const RECORDS: i32 = 3;
const LIBRARY: i32 = 4;

type Entry = fn(&mut Input);

unsafe extern "C" {
    pub safe fn _exit(status: i32) -> !;
    fn mmap(at: *mut u8, length: usize, access: i32, flags: i32, fd: i32, offset: i64) -> *mut u8;
    fn clock_gettime(clock: i32, time: *mut [i64; 2]) -> i32;
    fn setitimer(timer: i32, new: *const [i64; 4], old: *mut [i64; 4]) -> i32;
    fn signal(number: i32, handler: usize) -> usize;
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// Maps the file of records and closes it. Call it only once.
pub fn map_records() -> &'static mut [u8] {
    const READ_WRITE: i32 = 3;
    const SHARED: i32 = 1;
    let file = unsafe { File::from_raw_fd(RECORDS) };
    let length = file.metadata().expect("the file of records").len() as usize;
    let memory = unsafe { mmap(null_mut(), length, READ_WRITE, SHARED, RECORDS, 0) };
    assert!(memory as isize != -1, "mmap failed: {}", std::io::Error::last_os_error());
    // SAFETY: the mapping is that long, is never unmapped, and nothing else refers to it.
    unsafe { std::slice::from_raw_parts_mut(memory, length) }
}

/// The CPU time of all this process's threads.
pub fn cpu_nanoseconds() -> u64 {
    const PROCESS_CPU_TIME: i32 = 2;
    read_clock(PROCESS_CPU_TIME)
}

pub fn thread_cpu_nanoseconds() -> u64 {
    const THREAD_CPU_TIME: i32 = 3;
    read_clock(THREAD_CPU_TIME)
}

/// Whether CPU time is counted in ticks of the scheduler, as under gVisor.
pub fn is_cpu_clock_coarse() -> bool {
    (0..3).any(|_| thread_cpu_nanoseconds() == thread_cpu_nanoseconds())
}

fn read_clock(clock: i32) -> u64 {
    let mut time = [0; 2];
    unsafe { clock_gettime(clock, &mut time) };
    (time[0] * 1_000_000_000 + time[1]) as u64
}

/// Finds the C library's function that one of ours replaces.
pub fn find_wrapped(name: &CStr) -> *mut c_void {
    const NEXT: isize = -1;
    unsafe { dlsym(NEXT as *mut c_void, name.as_ptr()) }
}

/// Whether other libraries' calls of `name` reach `ours`.
pub fn is_in_use(name: &CStr, ours: *const ()) -> bool {
    // The program's handle searches in the order in which the libraries were loaded.
    const LAZY: i32 = 1;
    unsafe { dlsym(dlopen(std::ptr::null(), LAZY), name.as_ptr()) as *const () == ours }
}

/// Makes the kernel end this process after the given CPU time or wall time.
pub fn set_timeouts(cpu_milliseconds: i64, wall_milliseconds: i64) {
    const REAL: i32 = 0;
    const PROFILE: i32 = 2;
    for (timer, time) in [(PROFILE, cpu_milliseconds), (REAL, wall_milliseconds)] {
        unsafe { setitimer(timer, &[0, 0, time / 1000, time % 1000 * 1000], null_mut()) };
    }
}

/// Past the output limit the pipe is closed. That must end the process, and not look like a panic.
pub fn die_on_closed_pipe() {
    const SIGPIPE: i32 = 13;
    const DEFAULT_ACTION: usize = 0;
    unsafe { signal(SIGPIPE, DEFAULT_ACTION) };
}

/// Loads the submission, then closes its file, which holds the inputs of assertion-style tests.
/// Returns its entry for cases, and that for probes if it has one.
pub fn load_entries() -> Option<(Entry, Option<Entry>)> {
    const NOW: i32 = 2;
    let _closed_on_return = unsafe { File::from_raw_fd(LIBRARY) };
    let library = unsafe { dlopen(format!("/proc/self/fd/{LIBRARY}\0").as_ptr().cast(), NOW) };
    if library.is_null() {
        return None;
    }
    // SAFETY: our macros exported them with this type, and the same compiler built both sides.
    let find =
        |name: &CStr| -> Option<Entry> { unsafe { std::mem::transmute(dlsym(library, name.as_ptr())) } };
    Some((find(c"truegym_case")?, find(c"truegym_probe")))
}
