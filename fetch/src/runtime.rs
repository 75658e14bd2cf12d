//! The engine's threads. They start on first use, and again in the child of a fork, which inherits none.

use std::io;
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use tokio::runtime::{Builder, Runtime};

use crate::fork::{self, Delay};

/// One batch's turns are given out by one task, which more threads than this could not keep up with.
const MOST_THREADS: usize = 4;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn runtime() -> io::Result<&'static Runtime> {
    static STARTED: Mutex<Option<(u32, &Runtime)>> = Mutex::new(None);
    fork::install();
    let _delay = Delay::take();
    let mut started = lock(&STARTED);
    if let Some((_, runtime)) = started.filter(|(process, _)| *process == std::process::id()) {
        return Ok(runtime);
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let runtime =
        Builder::new_multi_thread().worker_threads(threads).thread_name("crawlrules").enable_all().build()?;
    Ok(started.insert((std::process::id(), Box::leak(Box::new(runtime)))).1)
}

/// A future that may lock a crawler when it is polled or dropped, and so delays forks meanwhile.
pub struct ForkSafe<F>(Option<Pin<Box<F>>>);

impl<F> ForkSafe<F> {
    pub fn new(future: F) -> Self {
        Self(Some(Box::pin(future)))
    }
}

impl<F: Future> Future for ForkSafe<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let _delay = Delay::take();
        self.0.as_mut().map_or(Poll::Pending, |future| future.as_mut().poll(context))
    }
}

impl<F> Drop for ForkSafe<F> {
    fn drop(&mut self) {
        let _delay = Delay::take();
        self.0 = None;
    }
}
