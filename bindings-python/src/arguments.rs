//! Python arguments as the core takes them.

use std::borrow::Cow;
use std::time::{SystemTime, UNIX_EPOCH};

use crawlrules_core::{ClientError, Named, Response, Time, header_bytes};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyMemoryView, PyString, PyTuple};
use pyo3::{Borrowed, intern};

use crate::client_error;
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
    let clock = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    now.map_or_else(|| Time::from_unix_millis(clock() as i64), |now| now.0)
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

/// The arguments of a `respond` call.
pub struct Received<'a> {
    status: i64,
    headers: Vec<(Vec<u8>, Vec<u8>)>,
    body: Option<Text<'a>>,
    error: Option<ClientError>,
}

impl<'a> Received<'a> {
    pub fn new(
        status: i64,
        headers: Option<&Bound<'_, PyAny>>,
        body: Option<Text<'a>>,
        error: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let headers = headers.map(header_pairs).transpose()?.unwrap_or_default();
        let error = error.map(|error| client_error::read(error, None)).transpose()?;
        Ok(Self { status, headers, body, error })
    }

    /// Runs `work` on the response, with the interpreter released if the body is large.
    pub fn with<T: Send>(&self, py: Python<'_>, work: impl Send + FnOnce(&Response<'_>) -> T) -> T {
        let headers: Vec<_> =
            self.headers.iter().map(|(name, value)| (name.as_slice(), value.as_slice())).collect();
        let body = self.body.as_ref().map(Text::as_ref);
        let body_is_text = self.body.as_ref().is_some_and(|body| body.was_str);
        let response =
            Response { status: self.status, headers: &headers, body, body_is_text, error: self.error };
        crate::results::sized_work(py, body.map_or(0, <[u8]>::len), || work(&response))
    }
}

fn header_pairs(headers: &Bound<'_, PyAny>) -> PyResult<Vec<(Vec<u8>, Vec<u8>)>> {
    let py = headers.py();
    let is_sequence =
        |object: &Bound<'_, PyAny>| object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>();
    let pairs = if is_sequence(headers) {
        headers.clone()
    } else if let Some(raw) = headers.getattr_opt(intern!(py, "raw"))? {
        // httpx joins repeated headers and guesses their encoding everywhere but here.
        raw
    } else if let Some(items) = headers.getattr_opt(intern!(py, "items"))? {
        items.call0()?
    } else {
        headers.clone()
    };
    let mut found = Vec::new();
    for pair in items(&pairs)? {
        if !is_sequence(&pair) || pair.len()? != 2 {
            return Err(wrong_type("headers as a mapping or as (name, value) pairs", &pair));
        }
        let (name, value) = (header_value(&pair.get_item(0)?)?, pair.get_item(1)?);
        // Scrapy keeps a list of values under each name.
        if is_sequence(&value) {
            for value in value.try_iter()? {
                found.push((name.clone(), header_value(&value?)?));
            }
        } else {
            found.push((name, header_value(&value)?));
        }
    }
    Ok(found)
}
