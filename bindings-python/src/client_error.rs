//! An exception and its causes, described for the core's table. No client is imported.

use crawlrules_core::bindings::ErrorLink;
use crawlrules_core::{ClientError, limits};
use pyo3::exceptions::{PyBaseException, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString};

use crate::arguments::{named, wrong_type};
use crate::results::{OrRaise, raise};

pub fn read(error: &Bound<'_, PyAny>, domain: Option<&str>) -> PyResult<ClientError> {
    if let Ok(name) = error.cast::<PyString>() {
        return ClientError::from_name(name.to_str()?).or_raise();
    }
    if error.is_instance_of::<PyInt>() {
        let missing =
            || PyValueError::new_err("a numeric code needs its domain: 'curl', 'errno' or 'getaddrinfo'");
        return ClientError::from_code(named(domain)?.ok_or_else(missing)?, error.extract()?).or_raise();
    }
    let exception =
        unwrapped(error).ok_or_else(|| wrong_type("an exception, an error's name or a code", error))?;
    ClientError::from_chain(&chain(&exception)?).map_err(|refusal| {
        let refusal = raise(refusal);
        refusal.set_cause(error.py(), Some(PyErr::from_value(exception)));
        refusal
    })
}

/// The exception itself, or the one inside a Twisted `Failure`.
pub fn unwrapped<'py>(object: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
    let is_exception = |object: &Bound<'py, PyAny>| object.is_instance_of::<PyBaseException>();
    object
        .getattr(intern!(object.py(), "value"))
        .ok()
        .filter(is_exception)
        .or_else(|| Some(object.clone()).filter(is_exception))
}

pub fn chain(exception: &Bound<'_, PyAny>) -> PyResult<Vec<ErrorLink>> {
    let (mut links, mut seen) = (Vec::new(), Vec::<Bound<'_, PyAny>>::new());
    let mut pending = vec![(exception.clone(), false)];
    while let Some((error, incidental)) = pending.pop().filter(|_| links.len() < limits::ERROR_LINKS) {
        if seen.iter().any(|earlier| earlier.is(&error)) {
            continue;
        }
        links.push(describe(&error, incidental)?);
        // httpx keeps the OS error only in a suppressed context, so that is read too.
        pending.extend(attribute(&error, "__context__").map(|context| (context, true)));
        pending.extend(causes(&error).into_iter().rev().map(|cause| (cause, false)));
        seen.push(error);
    }
    Ok(links)
}

fn attribute<'py>(object: &Bound<'py, PyAny>, name: &str) -> Option<Bound<'py, PyAny>> {
    object.getattr_opt(name).ok().flatten().filter(|value| !value.is_none())
}

fn causes<'py>(error: &Bound<'py, PyAny>) -> Vec<Bound<'py, PyAny>> {
    let mut causes: Vec<_> =
        ["__cause__", "reason"].into_iter().filter_map(|name| attribute(error, name)).collect();
    // Twisted's reasons, an exception group's members, and what requests and urllib3 wrap.
    for many in ["reasons", "exceptions", "args"].into_iter().filter_map(|name| attribute(error, name)) {
        if many.is_instance_of::<PyList>() || many.is_instance_of::<pyo3::types::PyTuple>() {
            causes.extend(many.try_iter().into_iter().flatten().flatten().take(limits::ERROR_LINKS));
        }
    }
    causes.iter().filter_map(unwrapped).collect()
}

fn describe(error: &Bound<'_, PyAny>, incidental: bool) -> PyResult<ErrorLink> {
    let py = error.py();
    let class_name = |class: Bound<'_, PyAny>| {
        Ok([
            class.getattr(intern!(py, "__module__"))?.to_string(),
            class.getattr(intern!(py, "__name__"))?.to_string(),
        ]
        .join("."))
    };
    let number = |object: &Bound<'_, PyAny>, name| attribute(object, name)?.extract::<i64>().ok();
    let status_of =
        |object: &Bound<'_, PyAny>| number(object, "status_code").or_else(|| number(object, "status"));
    Ok(ErrorLink {
        classes: error.get_type().mro().into_iter().map(class_name).collect::<PyResult<_>>()?,
        code: None,
        // curl_cffi has libcurl's code as `code`, and pycurl as its first argument.
        number: number(error, "errno")
            .or_else(|| attribute(error, "__dict__")?.get_item("code").ok()?.extract().ok())
            .or_else(|| attribute(error, "args")?.get_item(0).ok()?.extract().ok()),
        status: status_of(error).or_else(|| status_of(&attribute(error, "response")?)),
        message: error.str().map(|text| text.to_string_lossy().into_owned()).unwrap_or_default(),
        incidental,
    })
}
