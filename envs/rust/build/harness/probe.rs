//! What the families' probes use to see how a submission works, and not only what it returns.

pub use crate::heap::{Heap, Snapshot};
pub use crate::threads::{find_overflows, overflows_apart, Threads};

use crate::{heap, report_answer, system, threads};

/// Reports `Some(verdict)`, or `None` if this process can't see allocations and threads.
pub fn run(probe: fn() -> bool) {
    let can_see = system::is_in_use(c"malloc", heap::malloc as *const ())
        && system::is_in_use(c"pthread_create", threads::pthread_create as *const ());
    report_answer(&can_see.then(probe));
}

/// Whether `part` is a piece of `whole` itself, and not a copy.
pub fn borrows(part: &str, whole: &str) -> bool {
    let (part, whole) = (part.as_bytes().as_ptr_range(), whole.as_bytes().as_ptr_range());
    whole.start <= part.start && part.end <= whole.end
}
