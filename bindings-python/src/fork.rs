//! Keeps a fork from copying a crawler whose lock another thread holds, which would hang the child.
//!
//! The thread that forks has the interpreter, so only work that has released it can hold such a lock, and no
//! more of that work can start. The fork waits for what there is to end.

use std::sync::atomic::{AtomicUsize, Ordering};

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

/// Delays any fork for as long as it lives. Make it with the interpreter, and drop it without.
pub struct Delay(());

impl Delay {
    pub fn new() -> Self {
        UNDER_WAY.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        UNDER_WAY.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Unlike `os.register_at_fork`, this runs after all Python code that could let another thread start work.
#[cfg(unix)]
pub fn install() {
    extern "C" fn wait() {
        while UNDER_WAY.load(Ordering::SeqCst) > 0 {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
    }
    // SAFETY: the handler touches only an atomic, and Python never unloads an extension.
    unsafe { libc::pthread_atfork(Some(wait), None, None) };
}

#[cfg(not(unix))]
pub fn install() {}
