//! The main function of a batch of programs (see rust_batch.py). Its arguments are one of:
//!
//!     SETTING input SEED…      prints the family's `input` for each seed
//!     SETTING edge SEED…       prints its `edge`
//!     SETTING kill PROGRAM…    prints the index of the first line of standard input that each fails, or -1

#[path = "../envs/rust/build/harness/arguments.rs"]
mod arguments;
mod report {
    pub fn start_clock() {}
}

pub use arguments::{Argument, Input};
pub use harness::Gen;

/// A function that sets the program's parameters, and one that answers a case.
pub type Program = (fn(usize), fn(&mut Input) -> String);

const CPU_MICROSECONDS_PER_CASE: i64 = 30_000;
const WALL_SECONDS_PER_CASE: i64 = 2;
const MEMORY_BYTES: u64 = 2 << 30;

unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(pid: i32, status: *mut i32, options: i32) -> i32;
    fn _exit(status: i32) -> !;
    fn mmap(at: usize, length: usize, access: i32, flags: i32, fd: i32, offset: i64) -> *mut i64;
    fn setitimer(timer: i32, new: &[i64; 4], old: usize) -> i32;
    fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
}

/// The first program is the reference.
pub fn main(programs: &[Program], input: fn(&mut Gen) -> String, edge: fn(&mut Gen) -> String) {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let setting = words[0].parse().unwrap();
    let numbers = words[2..].iter().map(|word| word.parse::<u64>().unwrap());
    let (set, answer) = programs[0];
    set(setting);
    if words[1] != "kill" {
        let generate = if words[1] == "edge" { edge } else { input };
        return numbers.for_each(|seed| println!("{}", generate(&mut Gen::new(seed))));
    }
    let text: &'static str = std::io::read_to_string(std::io::stdin()).unwrap().leak();
    let cases: Vec<_> = text.lines().map(|line| (line, answer(&mut Input::new(line)))).collect();
    std::panic::set_hook(Box::new(|_| {}));
    for number in numbers {
        println!("{}", find_first_failure(programs[number as usize], setting, &cases));
    }
}

/// Runs the program in a child, which leaves the index of its current case in shared memory.
fn find_first_failure((set, answer): Program, setting: usize, cases: &[(&'static str, String)]) -> i64 {
    const READ_WRITE: i32 = 3;
    const SHARED_ANONYMOUS: i32 = 0x21;
    const CORE_FILE: i32 = 4;
    const ADDRESS_SPACE: i32 = 9;
    const REAL: i32 = 0;
    const USER_TIME: i32 = 1;
    unsafe {
        let current = mmap(0, 8, READ_WRITE, SHARED_ANONYMOUS, -1, 0);
        let child = fork();
        assert!(child >= 0, "fork failed");
        if child > 0 {
            waitpid(child, &mut 0, 0);
            return *current;
        }
        setrlimit(CORE_FILE, &[0; 2]);
        setrlimit(ADDRESS_SPACE, &[MEMORY_BYTES; 2]);
        set(setting);
        for (index, (line, expected)) in (0..).zip(cases) {
            *current = index;
            setitimer(REAL, &[0, 0, WALL_SECONDS_PER_CASE, 0], 0);
            setitimer(USER_TIME, &[0, 0, 0, CPU_MICROSECONDS_PER_CASE], 0);
            if !std::panic::catch_unwind(|| answer(&mut Input::new(line)) == *expected).unwrap_or(false) {
                _exit(0);
            }
        }
        *current = -1;
        _exit(0)
    }
}
