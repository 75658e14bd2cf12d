//! Verdicts, and the functions that give one.

use crawlrules_core as core;
use crawlrules_core::{Agent, Basis, Canonical, CrawlRate, Failure, HttpUrl, IndexEffect, Outcome, Rule};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use crate::arguments::{Seconds, Text, or_clock};
use crate::client_error;
use crate::directives::Directives;
use crate::response::Received;
use crate::results::{Member, OrRaise, describe};
use crate::saving::saving;

/// Those that hold one plain value.
pub const FIELDS: &str = "outcome index crawl_rate canonical status failure label rule basis explanation evidence \
                          target canonical_url size_limited";

/// What a crawler does with a URL, and why.
#[pyclass(frozen, eq, hash, module = "crawlrules")]
#[derive(PartialEq, Hash)]
pub struct Verdict(pub core::Verdict);

saving!(Verdict, |this, _py| Ok(this.0.save()), Self);

#[pymethods]
impl Verdict {
    /// What happened.
    #[getter]
    fn outcome(&self) -> Member<Outcome> {
        Member(self.0.outcome())
    }

    /// What it does to the URL's place in the index.
    #[getter]
    fn index(&self) -> Member<IndexEffect> {
        Member(self.0.index())
    }

    /// What it does to the host's crawl rate.
    #[getter]
    fn crawl_rate(&self) -> Member<CrawlRate> {
        Member(self.0.crawl_rate())
    }

    /// The redirect's signal or, for a visit, that of its whole chain.
    #[getter]
    fn canonical(&self) -> Member<Canonical> {
        Member(self.0.canonical())
    }

    /// The response's status. For robots_unreachable, that of robots.txt.
    #[getter]
    fn status(&self) -> Option<u16> {
        self.0.status()
    }

    /// The kind of network error. For robots_unreachable, that of robots.txt.
    #[getter]
    fn failure(&self) -> Option<Member<Failure>> {
        self.0.failure().map(Member)
    }

    /// Search Console's wording, where it is known to have one.
    #[getter]
    fn label(&self) -> Option<&'static str> {
        self.0.label()
    }

    /// The stable id of the rule that decided.
    #[getter]
    fn rule(&self) -> Member<Rule> {
        Member(self.0.rule())
    }

    /// How well that rule is known.
    #[getter]
    fn basis(&self) -> Member<Basis> {
        Member(self.0.basis())
    }

    /// What it means, and what to do about it.
    #[getter]
    fn explanation(&self) -> &'static str {
        self.0.explanation()
    }

    /// What decided it: the error message found, the robots.txt line, the refused target.
    #[getter]
    fn evidence(&self) -> Option<&str> {
        self.0.details().evidence.as_deref()
    }

    /// Where a redirect points.
    #[getter]
    fn target(&self) -> Option<&str> {
        self.0.details().target.as_deref()
    }

    /// The page's rel=canonical, unless it names several different ones.
    #[getter]
    fn canonical_url(&self) -> Option<&str> {
        self.0.details().canonical_url.as_deref()
    }

    /// Whether the response reached the crawler's size limit, so that only its start counts.
    #[getter]
    fn size_limited(&self) -> bool {
        self.0.details().size_limited
    }

    /// The robots meta tags and X-Robots-Tag headers that bind this crawler.
    #[getter]
    fn directives(&self) -> Directives {
        (&self.0.details().directives).into()
    }

    /// The fields as a dictionary, fit for JSON.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(this.py());
        FIELDS.split(' ').try_for_each(|name| fields.set_item(name, this.getattr(name)?))?;
        fields.set_item("directives", this.getattr("directives")?.call_method0("to_dict")?)?;
        Ok(fields)
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["outcome", "status", "failure", "index", "crawl_rate", "rule", "target", "evidence"])
    }
}

/// The verdict for an HTTP status from 100 to 999.
#[pyfunction]
pub fn classify(py: Python<'_>, status: i64) -> PyResult<Bound<'_, Verdict>> {
    // Verdicts are immutable, so one object serves every call for a status.
    static OBJECTS: [PyOnceLock<Py<Verdict>>; 1000] = [const { PyOnceLock::new() }; 1000];
    let make = || Py::new(py, Verdict(core::classify(status).or_raise()?));
    match OBJECTS.get(status as usize) {
        Some(object) => Ok(object.get_or_try_init(py, make)?.bind(py).clone()),
        None => Ok(make()?.into_bound(py)),
    }
}

/// The verdict for an exception, a client's code such as "ENOTFOUND", or a failure's name.
///
/// A numeric code needs its domain: "curl", "errno" or "getaddrinfo". An error that is not the
/// site's, such as a bug, a cancellation or a dead proxy, raises ValueError. Most clients report a dead proxy
/// as they do a dead site, so say `proxied` if the request went through one.
#[pyfunction]
#[pyo3(signature = (error, domain = None, *, proxied = false))]
pub fn classify_error(error: &Bound<'_, PyAny>, domain: Option<&str>, proxied: bool) -> PyResult<Verdict> {
    let error = client_error::read(error, domain)?;
    Ok(Verdict(if proxied { error.through_proxy().or_raise()? } else { error }.verdict()))
}

/// The verdict on one whole response: its status, headers, meta tags and text.
///
/// It follows no redirect and asks no robots.txt. `now` is for unavailable_after; it defaults to the clock.
#[pyfunction]
#[pyo3(signature = (url, status, headers = None, body = None, *, agent = "Googlebot", now = None))]
pub fn classify_response(
    py: Python<'_>,
    url: Text<'_>,
    status: i64,
    headers: Option<&Bound<'_, PyAny>>,
    body: Option<Text<'_>>,
    agent: &str,
    now: Option<Seconds>,
) -> PyResult<Verdict> {
    let (url, agent, now) = (HttpUrl::parse(url).or_raise()?, Agent::new(agent).or_raise()?, or_clock(now));
    let received = Received::new(status, headers, body, None)?;
    received.with(py, |response| core::classify_response(now, &url, response, &agent)).map(Verdict).or_raise()
}
