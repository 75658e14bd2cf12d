//! Python arguments as the core takes them.

use std::borrow::Cow;
use std::time::SystemTime;

use crawlrules_core::Time;
use crawlrules_core::bindings::{Named, header_bytes};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString, PyTuple};

use crate::results::OrRaise;

pub fn wrong_type(wanted: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {wanted}, not {name}")),
        Err(error) => error,
    }
}

/// `str` as UTF-8, or anything like `bytes`. The immutable two are borrowed.
pub struct Text<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub was_str: bool,
}

impl<'a> FromPyObject<'a, '_> for Text<'a> {
    type Error = PyErr;

    #[inline(always)]
    fn extract(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        let was_str = object.is_instance_of::<PyString>();
        let bytes = if was_str {
            object.extract::<&str>()?.as_bytes().into()
        } else if object.is_instance_of::<PyBytes>() {
            object.extract::<&[u8]>()?.into()
        } else {
            copy_buffer(&object)?.into()
        };
        Ok(Self { bytes, was_str })
    }
}

#[cold]
fn copy_buffer(object: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    if object.is_instance_of::<PyByteArray>() || object.is_instance_of::<PyMemoryView>() {
        return Ok(PyByteArray::from(object)?.to_vec());
    }
    Err(wrong_type("str or bytes", object))
}

impl AsRef<[u8]> for Text<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Unix seconds.
pub struct Seconds(pub Time);

impl FromPyObject<'_, '_> for Seconds {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Time::from_seconds(object.extract()?).map(Self).or_raise()
    }
}

pub fn or_clock(now: Option<Seconds>) -> Time {
    now.map_or_else(|| SystemTime::now().into(), |now| now.0)
}

pub fn named<T: Named>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(T::from_name).transpose().or_raise()
}

/// The items of any iterable but a lone string, which would be taken letter by letter.
pub fn items<'py>(iterable: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
    if iterable.is_instance_of::<PyString>() || iterable.is_instance_of::<PyBytes>() {
        return Err(wrong_type("a list or other iterable", iterable));
    }
    // A tuple keeps every item alive while the interpreter is released.
    Ok(iterable.py().get_type::<PyTuple>().call1((iterable,))?.cast_into()?)
}

pub fn header_value(value: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    match value.cast::<PyString>().map(|text| text.to_str()) {
        Ok(Ok(text)) => Ok(header_bytes(text).into_owned()),
        // aiohttp keeps bytes that are not UTF-8 as lone surrogates.
        Ok(Err(_)) => value.call_method1("encode", ("utf-8", "surrogateescape"))?.extract(),
        Err(_) => Ok(value.extract::<Text<'_>>()?.bytes.into_owned()),
    }
}
