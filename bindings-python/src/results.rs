//! Core results as Python values: errors and enum members.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crawlrules_core::Error;
use crawlrules_core::bindings::{ENUMS, Named};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::{MutexExt, PyOnceLock};

/// Work on fewer bytes is over sooner than the interpreter could be handed to another thread.
const WORTH_RELEASING: usize = 32 * 1024;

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
    let delay = crawlrules_fetch::fork::Delay::take();
    py.detach(move || {
        let _delay = delay;
        work()
    })
}

/// Runs `work` on `bytes` of input, with the interpreter released if that is worth it.
#[inline]
pub fn sized_work<T: Send>(py: Python<'_>, bytes: usize, work: impl Send + FnOnce() -> T) -> T {
    if bytes >= WORTH_RELEASING { released(py, work) } else { work() }
}

/// A core enum's value, which Python sees as a member of the `StrEnum` of the same name.
#[derive(Clone, Copy, PartialEq)]
pub struct Member<T>(pub T);

impl<T: Named> FromPyObject<'_, '_> for Member<T> {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        T::from_name(name.extract()?).map(Self).or_raise()
    }
}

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
