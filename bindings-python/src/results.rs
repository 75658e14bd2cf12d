//! Core results as Python values: errors, enum members and pickles.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crawlrules_core::{ENUMS, Error, Named};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::{MutexExt, PyOnceLock};

/// Work on few bytes is over sooner than the interpreter could be handed to another thread.
#[inline]
pub fn is_worth_releasing(bytes: usize) -> bool {
    bytes >= 32 * 1024
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(raise)
    }
}

#[cold]
pub fn raise(error: Error) -> PyErr {
    match error {
        Error::OutOfOrder(message) => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Runs `work`, which may lock a crawler, with the interpreter released.
pub fn released<T: Send>(py: Python<'_>, work: impl Send + FnOnce() -> T) -> T {
    let delay = crate::fork::Delay::new();
    py.detach(move || {
        let _delay = delay;
        work()
    })
}

/// Runs `work` on `bytes` of input, with the interpreter released if that is worth it.
#[inline]
pub fn sized_work<T: Send>(py: Python<'_>, bytes: usize, work: impl Send + FnOnce() -> T) -> T {
    if is_worth_releasing(bytes) { released(py, work) } else { work() }
}

/// A core enum's value, which Python sees as a member of the `StrEnum` of the same name.
#[derive(Clone, Copy, PartialEq)]
pub struct Member<T>(pub T);

impl<'py, T: Named> IntoPyObject<'py> for Member<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static MEMBERS: [PyOnceLock<Vec<Py<PyAny>>>; ENUMS.len()] =
            [const { PyOnceLock::new() }; ENUMS.len()];
        let table =
            ENUMS.iter().position(|table| table.name == T::TABLE.name).expect("ENUMS lists every enum");
        let members = MEMBERS[table].get_or_try_init(py, || -> PyResult<_> {
            let class = py.import("crawlrules.names")?.getattr(T::TABLE.name)?;
            class.try_iter()?.map(|member| member.map(Bound::unbind)).collect()
        })?;
        Ok(members[self.0.number() as usize - 1].bind(py).clone())
    }
}

/// The methods of a class, and with them `save`, `load` and pickling.
macro_rules! saving {
    ($class:ident, |$this:ident, $py:ident| $save:expr, $wrap:expr; $($methods:tt)*) => {
        #[pymethods]
        impl $class {
            $($methods)*

            /// As bytes that `load` reads, in any language.
            fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
                let ($this, $py) = (self, py);
                $save
            }

            /// Reads what `save` wrote. Damaged data raises ValueError.
            #[staticmethod]
            fn load(py: Python<'_>, data: $crate::arguments::Text<'_>) -> PyResult<Self> {
                let load = || crawlrules_core::$class::load(&data.bytes);
                $crate::results::sized_work(py, data.bytes.len(), load).map($wrap).or_raise()
            }

            // A pickle holds the saved form, so it keeps opening in later releases.
            fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
                Ok((this.get_type().getattr("load")?, (this.get().save(this.py())?,)))
            }
        }
    };
}
pub(crate) use saving;

/// A value that Python threads take turns with.
pub struct Shared<T>(Mutex<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Waits with the interpreter released, as the holder may need it back. Run no Python code while holding this.
    #[inline]
    pub fn lock(&self, py: Python<'_>) -> MutexGuard<'_, T> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

/// `Class(name=value, ...)` for the fields that are not `None`.
pub fn describe(object: &Bound<'_, PyAny>, fields: &[&str]) -> PyResult<String> {
    let mut shown = Vec::new();
    for field in fields {
        let value = object.getattr(*field)?;
        if !value.is_none() {
            // An enum member reads best as the string that it equals.
            let value =
                if value.is_instance_of::<pyo3::types::PyString>() { value.str()?.into_any() } else { value };
            shown.push(format!("{field}={}", value.repr()?));
        }
    }
    Ok(format!("{}({})", object.get_type().name()?, shown.join(", ")))
}
