//! Keeps a fork from copying a lock that another thread holds, which would hang the child.
//!
//! Work that may lock a crawler holds a [`Delay`]. A fork lets no more such work start, and waits for what there is.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicBool = AtomicBool::new(false);
const POLL: Duration = Duration::from_micros(100);

/// Delays any fork for as long as it lives. A thread must hold only one, and must not wait for others meanwhile.
pub struct Delay(());

impl Delay {
    /// Waits for a fork that has already begun.
    pub fn take() -> Self {
        loop {
            UNDER_WAY.fetch_add(1, SeqCst);
            let delay = Self(());
            if !FORKING.load(SeqCst) {
                return delay;
            }
            drop(delay);
            std::thread::sleep(POLL);
        }
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        UNDER_WAY.fetch_sub(1, SeqCst);
    }
}

/// Makes forks respect delays from now on.
pub fn install() {
    #[cfg(unix)]
    {
        extern "C" fn before() {
            FORKING.store(true, SeqCst);
            while UNDER_WAY.load(SeqCst) > 0 {
                std::thread::sleep(POLL);
            }
        }
        extern "C" fn in_parent() {
            FORKING.store(false, SeqCst);
        }
        extern "C" fn in_child() {
            UNDER_WAY.store(0, SeqCst);
            FORKING.store(false, SeqCst);
        }
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: the handlers touch only atomics, and neither Python nor Node unloads this library.
        ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) });
    }
}
