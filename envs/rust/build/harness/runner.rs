//! The program that runs a compiled submission on the cases that come on standard input.

fn main() {
    harness::run_cases();
}
