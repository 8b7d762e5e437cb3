//! Watches what one thread allocates. This library is loaded before the C library, so its `malloc` is used.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const WORD: usize = size_of::<usize>();

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut u8;
    fn __libc_calloc(count: usize, size: usize) -> *mut u8;
    fn __libc_realloc(block: *mut u8, size: usize) -> *mut u8;
    fn __libc_free(block: *mut u8);
}

#[derive(Default)]
struct Ledger {
    /// The size of each live block, by address.
    blocks: BTreeMap<usize, usize>,
    bytes: usize,
    peak: usize,
}

/// Spares ordinary cases the cost of reading a thread-local in every allocation.
static EVER_WATCHED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static WATCHING: Cell<bool> = const { Cell::new(false) };
    static LEDGER: RefCell<Ledger> = RefCell::default();
}

/// Runs `action` unwatched, because the ledger itself allocates.
fn with_ledger<T>(action: impl FnOnce(&mut Ledger) -> T) -> T {
    let was_watching = WATCHING.replace(false);
    let result = LEDGER.with_borrow_mut(action);
    WATCHING.set(was_watching);
    result
}

/// Notes that `old` was replaced by `new`. Either may be null.
unsafe fn note(old: *mut u8, new: *mut u8, size: usize) {
    if !WATCHING.get() {
        return;
    }
    with_ledger(|ledger| {
        let kept = if old.is_null() { Some(0) } else { ledger.blocks.remove(&(old as usize)) };
        // A block from before the watch stays out of the ledger.
        let Some(kept) = kept else { return };
        ledger.bytes -= kept;
        if !new.is_null() {
            // What an earlier owner left in the block would look like values and links.
            unsafe { new.add(kept.min(size)).write_bytes(0, size.saturating_sub(kept)) };
            ledger.blocks.insert(new as usize, size);
            ledger.bytes += size;
            ledger.peak = ledger.peak.max(ledger.bytes);
        }
    })
}

/// Defines a function that calls the C library's, and notes that its block of this `size` replaces `old`.
macro_rules! wrap {
    ($name:ident($($parameter:ident: $kind:ty),*) => $real:ident, $old:expr, $size:expr) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $kind),*) -> *mut u8 {
            let new = unsafe { $real($($parameter),*) };
            if EVER_WATCHED.load(Relaxed) && !new.is_null() {
                unsafe { note($old, new, $size) };
            }
            new
        }
    };
}
wrap!(malloc(size: usize) => __libc_malloc, std::ptr::null_mut(), size);
wrap!(calloc(count: usize, size: usize) => __libc_calloc, std::ptr::null_mut(), count * size);
wrap!(realloc(block: *mut u8, size: usize) => __libc_realloc, block, size);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn free(block: *mut u8) {
    if EVER_WATCHED.load(Relaxed) {
        unsafe { note(block, std::ptr::null_mut(), 0) };
    }
    unsafe { __libc_free(block) }
}

/// While it lives, the blocks that this thread allocates are watched.
pub struct Heap(());

impl Heap {
    pub fn watch() -> Heap {
        with_ledger(|ledger| *ledger = Ledger::default());
        EVER_WATCHED.store(true, Relaxed);
        WATCHING.set(true);
        Heap(())
    }

    /// The size of the live blocks together.
    pub fn bytes(&self) -> usize {
        with_ledger(|ledger| ledger.bytes)
    }

    /// The most bytes that `call` holds at once, beyond those that were live before it.
    pub fn measure_extra(&self, call: &mut dyn FnMut()) -> usize {
        let before = self.bytes();
        with_ledger(|ledger| ledger.peak = before);
        call();
        with_ledger(|ledger| ledger.peak) - before
    }

    /// Copies `root` and every live block.
    pub fn snapshot<T>(&self, root: &T) -> Snapshot {
        take_snapshot(root as *const T as usize, size_of::<T>())
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        WATCHING.set(false);
    }
}

fn take_snapshot(root: usize, root_size: usize) -> Snapshot {
    let copy = |(&start, &size): (&usize, &usize)| {
        // SAFETY: the block is live and this long. Padding reads as whatever the memory holds.
        let read = |index| unsafe { (start as *const usize).add(index).read_unaligned() };
        Block { start, words: (0..size / WORD).map(read).collect() }
    };
    with_ledger(|ledger| Snapshot {
        blocks: [(&root, &root_size)].into_iter().chain(&ledger.blocks).map(copy).collect(),
    })
}

struct Block {
    start: usize,
    words: Vec<usize>,
}

impl Block {
    fn find(&self, value: i64) -> Option<usize> {
        self.words.iter().position(|&word| word == value as usize)
    }

    fn points_to(&self, other: &Block) -> bool {
        let inside = other.start..other.start + other.words.len() * WORD;
        self.start != other.start && self.words.iter().any(|word| inside.contains(word))
    }
}

/// A data structure's memory. Its nodes are found by their values, so any layout of a node will do.
pub struct Snapshot {
    /// The root comes first.
    blocks: Vec<Block>,
}

impl Snapshot {
    fn find_holders(&self, value: i64) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.find(value).is_some())
    }

    fn any_holders(&self, from: i64, to: i64, test: impl Fn(&Block, &Block) -> bool) -> bool {
        self.find_holders(from).any(|a| self.find_holders(to).any(|b| a.start != b.start && test(a, b)))
    }

    /// Whether the node that holds `from` points to the one that holds `to`, perhaps through one more block.
    pub fn links(&self, from: i64, to: i64) -> bool {
        self.any_holders(from, to, |a, b| {
            a.points_to(b) || self.blocks.iter().any(|between| a.points_to(between) && between.points_to(b))
        })
    }

    /// Whether each value's node links to the next one's.
    pub fn is_chain(&self, values: &[i64]) -> bool {
        values.windows(2).all(|pair| self.links(pair[0], pair[1]))
    }

    /// For nodes that link by index: whether the values are rows of one table, in order, both here and
    /// `later`, and the first row's other fields have changed.
    pub fn is_relinked(&self, later: &Snapshot, values: &[i64]) -> bool {
        let rows = self.read_first_row(values).zip(later.read_first_row(values));
        rows.is_some_and(|(before, after)| before.len() == after.len() && before != after)
    }

    fn read_first_row(&self, values: &[i64]) -> Option<Vec<usize>> {
        let table = self.find_holders(values[0]).find(|block| block.find(values[1]).is_some())?;
        let places = values.iter().map(|&value| table.find(value)).collect::<Option<Vec<_>>>()?;
        let width = places[1].checked_sub(places[0])?;
        if places.windows(2).any(|pair| pair[1] != pair[0] + width) {
            return None;
        }
        let mut row = table.words[places[0] - places[0] % width..][..width].to_vec();
        // The links may be kept in columns of their own, which have at least 4 bytes for each row.
        let columns = self.blocks[1..].iter().filter(|block| 2 * block.words.len() >= values.len());
        let mut heads: Vec<_> =
            columns.filter(|block| block.start != table.start).map(|block| &block.words[..2]).collect();
        heads.sort();
        row.extend(heads.concat());
        Some(row)
    }
}
