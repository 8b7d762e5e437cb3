//! The test harness. It is compiled once, so that a step compiles only the submission and a few calls.

mod arguments;
mod cases;
mod generator;
mod heap;
mod prebuilt;
pub mod probe;
mod report;
mod system;
mod threads;

pub use arguments::{Argument, Input};
pub use cases::{run_cases, Returned};
pub use generator::Gen;
pub use report::{report_answer, report_comparison, report_value, Opaque, Side};

/// The standard library under a name that a submission can't shadow.
pub extern crate std as real;

/// Exports the function that the runner calls for each case.
///
/// As a macro of another crate it may use `no_mangle` where unsafe code is forbidden.
#[macro_export]
macro_rules! entry {
    ($function:ident) => {
        #[unsafe(no_mangle)]
        pub fn truegym_case(input: &mut $crate::Input) {
            $function(input)
        }
    };
}

/// Exports the function that the runner calls for each probe, given as its number and its path.
#[macro_export]
macro_rules! probes {
    ($($number:literal => $probe:path,)*) => {
        #[unsafe(no_mangle)]
        pub fn truegym_probe(input: &mut $crate::Input) {
            match <$crate::real::primitive::u64 as $crate::Argument>::read(input) {
                $($number => $crate::probe::run($probe),)*
                _ => {}
            }
        }
    };
}

/// `assert_eq!` for an expected value that has to be compiled in.
///
/// Both sides are formatted before they are compared, so that `eq` can't copy one into the other.
#[macro_export]
macro_rules! compare {
    ($assertion:expr, $left:expr, $right:expr) => {
        match (&$left, &$right) {
            (left, right) => {
                use $crate::{real::any::type_name_of_val as kind, Opaque as _};
                if false {
                    let _infers_the_types = *left == *right;
                }
                let sides = [$crate::Side(left).format_side(), $crate::Side(right).format_side()];
                let kinds = [kind(left), kind(right)];
                $crate::report_comparison($assertion, sides, kinds, *left == *right)
            }
        }
    };
}
