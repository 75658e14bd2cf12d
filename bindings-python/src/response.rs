//! A response, as any client gives it.

use crawlrules_core::{ClientError, Response};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::arguments::{Text, header_value, items, wrong_type};
use crate::client_error;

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
        let mut response = Response::new(self.status).with_headers(&headers).with_error(self.error);
        (response.body, response.body_is_text) = (body, body_is_text);
        crate::results::sized_work(py, body.map_or(0, <[u8]>::len), || work(&response))
    }
}

pub fn header_pairs(headers: &Bound<'_, PyAny>) -> PyResult<Vec<(Vec<u8>, Vec<u8>)>> {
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
