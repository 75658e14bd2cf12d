//! Reading a list whose items are scattered over memory.

use pyo3::prelude::*;
use pyo3::types::PyList;

/// How many items are on their way from memory while one is in use.
const AHEAD: usize = 12;

/// The items of a list. Waiting for each string to arrive would take about as long as checking it.
#[inline(always)]
pub fn prefetched<'py>(list: &Bound<'py, PyList>) -> impl Iterator<Item = Bound<'py, PyAny>> {
    (0..AHEAD).for_each(|index| prefetch(list, index));
    list.iter().enumerate().map(|(index, item)| {
        prefetch(list, index + AHEAD);
        item
    })
}

#[cfg(all(target_arch = "x86_64", not(any(Py_GIL_DISABLED, Py_LIMITED_API, PyPy, GraalPy))))]
#[inline(always)]
fn prefetch(list: &Bound<'_, PyList>, index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    if index < list.len() {
        // SAFETY: the interpreter's lock keeps the list as it is, and a prefetch cannot fault.
        unsafe {
            let item = pyo3::ffi::PyList_GET_ITEM(list.as_ptr(), index as isize).cast::<i8>();
            // A string's header and a typical URL take three cache lines.
            [0, 64, 128]
                .into_iter()
                .for_each(|offset| _mm_prefetch::<_MM_HINT_T0>(item.wrapping_add(offset)));
        }
    }
}

#[cfg(not(all(target_arch = "x86_64", not(any(Py_GIL_DISABLED, Py_LIMITED_API, PyPy, GraalPy)))))]
fn prefetch(_: &Bound<'_, PyList>, _: usize) {}
