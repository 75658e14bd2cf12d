//! Timing, heap counting, and the rows that `benches/run.py` reads.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::time::Instant;

const PASSES: usize = 9;

/// Nanoseconds for each of `count` operations in the quickest pass of each contender. They take turns.
pub fn race<const N: usize>(count: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..PASSES {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_nanos() as f64 / count as f64);
        }
    }
    best
}

/// One figure of ours, beside a rival's or a yardstick's, and the ratio that it should reach.
pub fn row(name: &str, unit: &str, ours: f64, rival: &str, theirs: f64, target: f64) {
    println!("{name}\t{unit}\t{ours}\t{rival}\t{theirs}\t{target}");
}

struct Counting;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

fn count(change: isize) {
    if IS_COUNTING.load(Relaxed) {
        LIVE_BYTES.fetch_add(change, Relaxed);
    }
}

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The heap that `make`'s result holds.
pub fn heap_of<T>(make: impl FnOnce() -> T) -> f64 {
    LIVE_BYTES.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let _kept = std::hint::black_box(make());
    IS_COUNTING.store(false, Relaxed);
    LIVE_BYTES.load(Relaxed) as f64
}

/// This process's resident memory. Linux only.
pub fn resident_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0
}
