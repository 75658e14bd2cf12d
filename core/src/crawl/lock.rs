//! A mutex that sleeps where there is an operating system, and spins where there is none.

use core::ops::DerefMut;
#[cfg(feature = "std")]
pub(crate) use std::sync::Mutex;

#[cfg(not(feature = "std"))]
pub(crate) use spin::mutex::SpinMutex as Mutex;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> impl DerefMut<Target = T> {
    // Every update leaves the tables usable, so one thread's panic need not stop the others.
    #[cfg(feature = "std")]
    return mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    #[cfg(not(feature = "std"))]
    return mutex.lock();
}
