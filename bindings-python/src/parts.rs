//! The parts of a visit alone, for engines that keep their own cache or follow their own redirects.

use crawlrules_core as core;
use crawlrules_core::bindings::Named;
use crawlrules_core::{Agent, Canonical, FetchKind, HttpUrl, Phase, Time};
use pyo3::prelude::*;

use crate::arguments::{Seconds, Text, header_value, named};
use crate::client_error;
use crate::records::{self, Hop, UrlStatus};
use crate::response::Received;
use crate::results::{Member, OrRaise, Shared, describe};
use crate::robots::Robots;
use crate::saving::saving;
use crate::verdict::Verdict;

/// The URL of the robots.txt file that governs `url`.
#[pyfunction]
pub fn robots_url(url: Text<'_>) -> PyResult<String> {
    core::robots_url(url).or_raise()
}

/// The name that robots.txt knows a User-Agent header by. A browser's header gives "*".
#[pyfunction]
pub fn crawler_name(agent: &str) -> PyResult<String> {
    Agent::new(agent).map(|agent| agent.name().into()).or_raise()
}

/// All the names in a User-Agent header, the likeliest first.
#[pyfunction]
pub fn crawler_names(agent: &str) -> PyResult<Vec<String>> {
    Ok(Agent::new(agent).or_raise()?.names().map(Into::into).collect())
}

/// How many bytes of a response a crawler reads, after decompression.
#[pyfunction]
#[pyo3(signature = (agent = "Googlebot", content_type = None))]
pub fn size_limit(agent: &str, content_type: Option<Text<'_>>) -> PyResult<usize> {
    Ok(Agent::new(agent).or_raise()?.size_limit(content_type.as_ref().map(Text::as_ref)))
}

/// Whether an IP address is on the public internet. Hold `public_only` steps against this.
#[pyfunction]
pub fn is_public_address(address: &str) -> PyResult<bool> {
    core::bindings::parse_address(address).map(core::is_public_address).or_raise()
}

/// Whether a header of yours may go with a fetch, given the step's `kind` and `send_credentials`.
#[pyfunction]
pub fn may_send_header(name: Text<'_>, kind: &str, send_credentials: bool) -> PyResult<bool> {
    Ok(core::may_send_header(name, FetchKind::from_name(kind).or_raise()?, send_credentials))
}

/// A chain of redirects from `url`. `kind` is "page" (10 hops) or "robots" (5).
#[pyclass(frozen, module = "crawlrules")]
pub struct RedirectChain(Shared<core::RedirectChain>);

saving!(RedirectChain, |this, py| Ok(this.0.lock(py).save()), |chain| Self(Shared::new(chain)));

#[pymethods]
impl RedirectChain {
    #[new]
    #[pyo3(signature = (url, kind = "page", *, private = false))]
    fn new(url: Text<'_>, kind: &str, private: bool) -> PyResult<Self> {
        let chain =
            core::RedirectChain::new(HttpUrl::parse(url).or_raise()?, FetchKind::from_name(kind).or_raise()?);
        Ok(Self(Shared::new(chain.starting_private(private))))
    }

    /// Takes the status and Location of `url`. A "redirect" verdict means that the chain has moved on.
    #[pyo3(signature = (status, location = None))]
    fn follow(&self, py: Python<'_>, status: i64, location: Option<&Bound<'_, PyAny>>) -> PyResult<Verdict> {
        let location = location.map(header_value).transpose()?;
        self.0.lock(py).follow(status, location.as_deref()).map(Verdict).or_raise()
    }

    /// The URL to fetch next, or the one at which the chain ended.
    #[getter]
    fn url(&self, py: Python<'_>) -> String {
        self.0.lock(py).url().as_str().into()
    }

    /// The redirects followed so far.
    #[getter]
    fn hops(&self, py: Python<'_>) -> PyResult<Vec<Hop>> {
        let chain = self.0.lock(py).clone();
        records::hops(py, chain.hops())
    }

    /// "strong" if every hop is permanent, else "weak".
    #[getter]
    fn canonical(&self, py: Python<'_>) -> Member<Canonical> {
        Member(self.0.lock(py).canonical())
    }

    /// Whether `url` must be refused if its name resolves to an address that is not public.
    #[getter]
    fn public_only(&self, py: Python<'_>) -> bool {
        self.0.lock(py).public_only()
    }

    /// Whether the caller's Authorization and cookies may be sent to `url`.
    #[getter]
    fn send_credentials(&self, py: Python<'_>) -> bool {
        self.0.lock(py).send_credentials()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["url", "canonical"])
    }
}

/// The cached copy and outage timeline of one origin's robots.txt.
#[pyclass(frozen, module = "crawlrules")]
pub struct RobotsCache(Shared<core::RobotsCache>);

saving!(RobotsCache, |this, py| Ok(this.0.lock(py).save()), |cache| Self(Shared::new(cache)));

#[pymethods]
impl RobotsCache {
    #[new]
    #[pyo3(signature = (agent = "Googlebot", profile = None))]
    fn new(agent: &str, profile: Option<&str>) -> PyResult<Self> {
        Ok(Self(Shared::new(core::RobotsCache::new(agent, named(profile)?).or_raise()?)))
    }

    /// Whether robots.txt should be fetched now.
    fn is_due(&self, py: Python<'_>, now: Seconds) -> bool {
        self.0.lock(py).is_due(now.0)
    }

    /// Records the last response of a fetch. A redirect counts as one that could not be followed.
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
        let cache = &mut *self.0.lock(py);
        received.with(py, |response| cache.respond(now.0, response)).or_raise()
    }

    /// Records a fetch that got no response. It takes what `classify_error` takes.
    #[pyo3(signature = (now, error, domain = None))]
    fn fail(&self, now: Seconds, error: &Bound<'_, PyAny>, domain: Option<&str>) -> PyResult<()> {
        let failure = client_error::read(error, domain)?;
        self.0.lock(error.py()).fail(now.0, failure).or_raise()
    }

    /// Records a page fetch on this origin. It matters only once an outage has lasted 30 days.
    fn record_page(&self, py: Python<'_>, now: Seconds, verdict: &Verdict) {
        self.0.lock(py).record_page(now.0, &verdict.0);
    }

    /// The "blocked" or "robots_unreachable" verdict that stops a fetch of a full URL, or None to go ahead.
    fn check(&self, py: Python<'_>, now: Seconds, url: Text<'_>) -> PyResult<Option<Verdict>> {
        Ok(self.0.lock(py).check(now.0, url).or_raise()?.map(Verdict))
    }

    /// Which rules are in force.
    fn phase(&self, py: Python<'_>, now: Seconds) -> Member<Phase> {
        Member(self.0.lock(py).phase(now.0))
    }

    /// The compiled file that is in force, or None.
    fn robots(&self, py: Python<'_>, now: Seconds) -> Option<Robots> {
        self.0.lock(py).robots(now.0).map(|robots| Robots((*robots).clone()))
    }

    /// When the copy expires or the next retry falls, or None before the first fetch.
    #[getter]
    fn due_at(&self, py: Python<'_>) -> Option<f64> {
        self.0.lock(py).due_at().map(Time::seconds)
    }

    /// When the outage began, or None.
    #[getter]
    fn outage_since(&self, py: Python<'_>) -> Option<f64> {
        self.0.lock(py).outage_since().map(Time::seconds)
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["due_at", "outage_since"])
    }
}

/// A URL's dated verdicts, in any order. `indexed` says that it was indexed before the first.
#[pyclass(frozen, module = "crawlrules")]
pub struct History(Shared<core::History>);

saving!(History, |this, py| Ok(this.0.lock(py).save()), |history| Self(Shared::new(history)));

#[pymethods]
impl History {
    #[new]
    #[pyo3(signature = (indexed = false))]
    fn new(indexed: bool) -> Self {
        Self(Shared::new(core::History::new(indexed)))
    }

    /// Adds the URL's own verdict at a time in Unix seconds.
    fn record(&self, py: Python<'_>, time: Seconds, verdict: &Verdict) {
        self.0.lock(py).record(time.0, verdict.0.clone());
    }

    /// Where the URL stands at `now` if its latest verdict by then still holds, or as of the last verdict.
    #[pyo3(signature = (now = None))]
    fn status(&self, py: Python<'_>, now: Option<Seconds>) -> UrlStatus {
        let status = self.0.lock(py).status(now.map(|now| now.0));
        (&status).into()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let history = self.0.lock(py);
        format!("History(verdicts={}, state='{}')", history.verdict_count(), history.status(None).state)
    }
}
