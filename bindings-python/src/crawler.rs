//! Crawlers, visits and their steps.

use crawlrules_core as core;
use crawlrules_core::bindings::Action;
use crawlrules_core::{Agent, FetchKind, Phase, Profile, Time, VisitOptions, WaitReason, limits};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use crate::arguments::{Seconds, Text, named};
use crate::by_value::values;
use crate::client_error;
use crate::records::{self, Hop};
use crate::response::Received;
use crate::results::{Member, OrRaise, Shared, describe, released};
use crate::saving::saving;
use crate::verdict::Verdict;

/// Remembers each origin's robots.txt and each host's pace. Threads and tasks may share one.
///
/// `agent` is a name or a whole User-Agent header. Past `max_origins`, or `max_bytes` of compiled rules,
/// the least recently used origin is forgotten.
#[pyclass(frozen, module = "crawlrules")]
pub struct Crawler(core::Crawler);

saving!(Crawler, |this, py| Ok(released(py, || this.0.save())), Self);

#[pymethods]
impl Crawler {
    #[new]
    #[pyo3(signature = (agent = "Googlebot", profile = None, *, max_origins = limits::DEFAULT_MAX_ORIGINS, max_bytes = limits::DEFAULT_MAX_RULE_BYTES))]
    fn new(agent: &str, profile: Option<&str>, max_origins: usize, max_bytes: usize) -> PyResult<Self> {
        let crawler = core::Crawler::for_agent(Agent::new(agent).or_raise()?, named(profile)?, max_origins)
            .or_raise()?;
        crawler.set_max_bytes(max_bytes);
        Ok(Self(crawler))
    }

    /// Starts a visit to a full http or https URL.
    ///
    /// Past `max_wait` seconds of waiting for pace, it ends with no verdict and a `retry_at`. `private`
    /// says that the host is a private one though its name does not show it, so that hops may be too.
    #[pyo3(signature = (url, *, max_wait = None, private = false))]
    fn visit(&self, url: Text<'_>, max_wait: Option<f64>, private: bool) -> PyResult<Visit> {
        self.0.visit_with(url, VisitOptions::new(max_wait, private).or_raise()?).map(Visit::new).or_raise()
    }

    /// Which robots.txt rules are in force for a URL's origin.
    fn phase(&self, now: Seconds, url: Text<'_>) -> PyResult<Member<Phase>> {
        self.0.phase(now.0, url).map(Member).or_raise()
    }

    /// The robots.txt state of a URL's origin and the pace of its host, for workers that share a store.
    fn save_origin(&self, url: Text<'_>) -> PyResult<Vec<u8>> {
        self.0.save_origin(url).or_raise()
    }

    /// Replaces what this crawler knows of one origin with what `save_origin` wrote.
    fn load_origin(&self, data: Text<'_>) -> PyResult<()> {
        self.0.load_origin(&data.bytes).or_raise()
    }

    /// The name that robots.txt groups are matched against.
    #[getter]
    fn agent(&self) -> &str {
        self.0.agent().name()
    }

    /// The profile in use.
    #[getter]
    fn profile(&self) -> Member<Profile> {
        Member(self.0.profile())
    }

    /// How many origins it remembers now.
    #[getter]
    fn origin_count(&self) -> usize {
        self.0.origin_count()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["agent", "profile", "origin_count"])
    }
}

/// What a visit needs next. Fields that do not belong to the action are None.
#[pyclass(frozen, get_all, new = "from_fields", module = "crawlrules")]
pub struct Step {
    /// "fetch", "wait" or "done".
    action: Member<Action>,
    /// The URL to fetch, escaped as it must be sent.
    url: Option<Py<PyString>>,
    /// "robots" or "page".
    kind: Option<Member<FetchKind>>,
    /// Read at most this much of the body, after decompression. That cut is no error.
    max_bytes: Option<usize>,
    /// Whether to fail with "private_address" if the name resolves to an address that is not public.
    public_only: Option<bool>,
    /// Whether the caller's Authorization and cookies may be sent.
    send_credentials: Option<bool>,
    /// When to call `next` again, in Unix seconds.
    until: Option<f64>,
    /// "pace" or "robots_pending".
    reason: Option<Member<WaitReason>>,
}

impl Step {
    fn of(py: Python<'_>, step: core::Step<'_>) -> Self {
        let (action, fetch, wait) = match step {
            core::Step::Fetch(fetch) => (Action::Fetch, Some(fetch), None),
            core::Step::Wait { until, reason } => (Action::Wait, None, Some((until, reason))),
            core::Step::Done => (Action::Done, None, None),
        };
        Self {
            action: Member(action),
            url: fetch.map(|fetch| PyString::new(py, fetch.url).unbind()),
            kind: fetch.map(|fetch| Member(fetch.kind)),
            max_bytes: fetch.map(|fetch| fetch.max_bytes),
            public_only: fetch.map(|fetch| fetch.public_only),
            send_credentials: fetch.map(|fetch| fetch.send_credentials),
            until: wait.map(|(until, _)| until.seconds()),
            reason: wait.map(|(_, reason)| Member(reason)),
        }
    }
}

#[pymethods]
impl Step {
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        let names =
            ["action", "url", "kind", "max_bytes", "public_only", "send_credentials", "until", "reason"];
        Ok((this.get_type(), values(this, &names)?))
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["action", "kind", "url", "until", "reason"])
    }
}

/// One URL's way to a verdict: robots.txt when it is due, then the page and each hop.
///
/// Leaving a `with` block cancels it if it is not over.
#[pyclass(frozen, module = "crawlrules")]
pub struct Visit(Shared<core::Visit>);

impl Visit {
    fn new(visit: core::Visit) -> Self {
        Self(Shared::new(visit))
    }
}

saving!(Visit, |this, py| this.0.lock(py).save().or_raise(), Self::new);

#[pymethods]
impl Visit {
    /// What to do at `now`, in Unix seconds. Asking again before a fetch is answered gives the same fetch.
    fn next(&self, py: Python<'_>, now: Seconds) -> Step {
        Step::of(py, self.0.lock(py).next(now.0))
    }

    /// Reports the response to the current fetch.
    ///
    /// `headers` are pairs or a mapping. `body` is decompressed, or None if it was not read. `error` is
    /// whatever ended the body early: it makes a 2xx a network error, and leaves any other status standing.
    #[pyo3(signature = (now, status, headers = None, body = None, *, error = None))]
    fn respond(
        &self,
        py: Python<'_>,
        now: Seconds,
        status: i64,
        headers: Option<&Bound<'_, PyAny>>,
        body: Option<Text<'_>>,
        error: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let received = Received::new(status, headers, body, error)?;
        let visit = &mut *self.0.lock(py);
        received.with(py, |response| visit.respond(now.0, response)).or_raise()
    }

    /// Reports that the current fetch got no response. It takes what `classify_error` takes.
    #[pyo3(signature = (now, error, domain = None))]
    fn fail(&self, now: Seconds, error: &Bound<'_, PyAny>, domain: Option<&str>) -> PyResult<()> {
        let failure = client_error::read(error, domain)?;
        self.0.lock(error.py()).fail(now.0, failure).or_raise()
    }

    /// Ends the visit with no verdict, and lets another fetch robots.txt at once. A finished visit stays as it is.
    fn cancel(&self, py: Python<'_>) {
        self.0.lock(py).cancel();
    }

    /// Whether the visit is over.
    #[getter]
    fn done(&self, py: Python<'_>) -> bool {
        self.0.lock(py).is_done()
    }

    /// The verdict on `final_url`. It is None until the end, after `cancel`, and past `max_wait`.
    #[getter]
    fn verdict(&self, py: Python<'_>) -> Option<Verdict> {
        self.0.lock(py).verdict().cloned().map(Verdict)
    }

    /// The verdict on the first URL itself, which is what its History takes.
    #[getter]
    fn own_verdict(&self, py: Python<'_>) -> Option<Verdict> {
        self.0.lock(py).own_verdict().cloned().map(Verdict)
    }

    /// The URL that was asked for, normalised.
    #[getter]
    fn url(&self, py: Python<'_>) -> String {
        self.0.lock(py).url().into()
    }

    /// The URL that the visit has reached.
    #[getter]
    fn final_url(&self, py: Python<'_>) -> String {
        self.0.lock(py).final_url().into()
    }

    /// The redirects followed.
    #[getter]
    fn hops(&self, py: Python<'_>) -> PyResult<Vec<Hop>> {
        let hops = self.0.lock(py).hops().to_vec();
        records::hops(py, &hops)
    }

    /// When to come back, after an outage, a server or network error, or a wait past `max_wait`.
    #[getter]
    fn retry_at(&self, py: Python<'_>) -> Option<f64> {
        self.0.lock(py).retry_at().map(Time::seconds)
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, pyo3::types::PyTuple>) {
        self.cancel(_exception.py());
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["final_url", "done", "verdict", "retry_at"])
    }
}
