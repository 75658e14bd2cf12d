//! Pointers and panics: every dereference of a caller's pointer is here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, TryLockError};

use crawlrules_core::Time;
use crawlrules_core::bindings::Named;

use crate::results::*;

/// A call's work, which `?` can cut short with a result code.
pub type Attempt<T = ()> = Result<T, Refusal>;

#[inline]
pub fn guard(work: impl FnOnce() -> Attempt) -> crawlrules_result {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => CRAWLRULES_OK,
        Ok(Err(Refusal(code))) => code,
        Err(_) => CRAWLRULES_ERROR_PANIC,
    }
}

/// Runs `work` and writes what it gives. The output is checked first, so that a refusal changes nothing.
#[inline]
pub unsafe fn answer<T>(out: *mut T, work: impl FnOnce() -> Attempt<T>) -> crawlrules_result {
    guard(|| {
        if out.is_null() {
            return Err(Refusal(CRAWLRULES_ERROR_NULL));
        }
        out.write(work()?);
        Ok(())
    })
}

/// The same for a new handle.
#[inline]
pub unsafe fn create<T>(out: *mut *mut T, work: impl FnOnce() -> Attempt<T>) -> crawlrules_result {
    answer(out, || Ok(Box::into_raw(Box::new(work()?))))
}

pub unsafe fn destroy<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            drop(Box::from_raw(handle));
            Ok(())
        });
    }
}

#[inline]
pub unsafe fn borrow<'a, T>(pointer: *const T) -> Attempt<&'a T> {
    pointer.as_ref().ok_or(Refusal(CRAWLRULES_ERROR_NULL))
}

#[inline]
pub unsafe fn slice<'a, T>(start: *const T, length: usize) -> Attempt<&'a [T]> {
    borrow(start.cast::<()>())?;
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(Refusal(CRAWLRULES_ERROR_ARGUMENT));
    }
    Ok(std::slice::from_raw_parts(start, length))
}

/// An array that may be NULL when it is empty, as a C++ vector's is.
pub unsafe fn array<'a, T>(start: *const T, count: usize) -> Attempt<&'a [T]> {
    if count == 0 { Ok(&[]) } else { slice(start, count) }
}

#[inline]
pub unsafe fn bytes<'a>(start: *const std::ffi::c_char, length: usize) -> Attempt<&'a [u8]> {
    slice(start.cast(), length)
}

pub unsafe fn optional_bytes<'a>(start: *const std::ffi::c_char, length: usize) -> Attempt<Option<&'a [u8]>> {
    if start.is_null() && length == 0 { Ok(None) } else { bytes(start, length).map(Some) }
}

pub unsafe fn utf8<'a>(start: *const std::ffi::c_char, length: usize) -> Attempt<&'a str> {
    str::from_utf8(bytes(start, length)?).map_err(|_| Refusal(CRAWLRULES_ERROR_NOT_UTF8))
}

/// Takes a handle that serves one call at a time.
#[inline]
pub fn take<T>(handle: &Mutex<T>) -> Attempt<MutexGuard<'_, T>> {
    handle.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Refusal(CRAWLRULES_ERROR_BUSY),
        TryLockError::Poisoned(_) => Refusal(CRAWLRULES_ERROR_PANIC),
    })
}

pub fn named<T: Named>(number: u32) -> Attempt<T> {
    T::from_number(number).map_err(|_| Refusal(CRAWLRULES_ERROR_ENUM))
}

pub fn optional<T: Named>(number: u32) -> Attempt<Option<T>> {
    (number != 0).then(|| named(number)).transpose()
}

/// Whether `flags` holds `only`, the one flag that the call knows.
pub fn flag(flags: u32, only: u32) -> Attempt<bool> {
    if flags & !only == 0 { Ok(flags != 0) } else { Err(Refusal(CRAWLRULES_ERROR_ENUM)) }
}

#[inline]
pub fn time(seconds: f64) -> Attempt<Time> {
    Time::from_seconds(seconds).map_err(|_| Refusal(CRAWLRULES_ERROR_TIME))
}

pub fn item<T>(items: &[T], index: usize) -> Attempt<&T> {
    items.get(index).ok_or(Refusal(CRAWLRULES_ERROR_INDEX))
}
