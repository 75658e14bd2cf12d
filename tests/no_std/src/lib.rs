//! Proof that the core needs no std: if anything linked it, this panic handler would be a duplicate.

#![no_std]

use core::alloc::{GlobalAlloc, Layout};

use crawlrules_core::{Crawler, Step, Time};

struct NoHeap;

// SAFETY: an allocator may always fail. This library is built, never run.
unsafe impl GlobalAlloc for NoHeap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: NoHeap = NoHeap;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[unsafe(no_mangle)]
extern "C" fn starts_with_a_fetch() -> bool {
    let visit = Crawler::new("Googlebot", None).and_then(|crawler| crawler.visit("https://example.com/"));
    visit.is_ok_and(|mut visit| matches!(visit.next(Time::default()), Step::Fetch(_)))
}
