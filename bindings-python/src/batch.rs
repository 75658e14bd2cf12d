//! The core's batch, for callers that fetch for themselves.

use crawlrules_core as core;
use crawlrules_core::bindings::Action;
use crawlrules_core::{Error, Time};
use pyo3::prelude::*;

use crate::arguments::{Seconds, Text};
use crate::results::{Member, OrRaise, Shared, describe};
use crate::visit::Visit;

/// Says which of many visits goes next, and owns turns, retries and `max_wait`. `Crawler.batch` makes one.
#[pyclass(frozen, module = "crawlrules")]
pub struct Batch(Shared<Option<core::Batch>>);

/// What a batch needs next. Fields that do not belong to the action are None.
#[pyclass(frozen, get_all, module = "crawlrules")]
pub struct Turn {
    /// "fetch", "finished", "wait" or "done".
    action: Member<Action>,
    /// The id that the visit's URL was added with.
    id: Option<u64>,
    /// For "fetch": make its one fetch, report on it, and pass it to `resume`. For "finished", it is yours.
    visit: Option<Py<Visit>>,
    /// For "wait": when to ask again, unless `resume` or `add` comes first.
    until: Option<f64>,
}

#[pymethods]
impl Turn {
    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this, &["action", "id", "until"])
    }
}

const TAKEN: Error = Error::OutOfOrder("the fetch engine has taken this batch");

impl Batch {
    pub fn new(batch: core::Batch) -> Self {
        Self(Shared::new(Some(batch)))
    }

    pub fn take(&self, py: Python<'_>) -> PyResult<core::Batch> {
        self.0.lock(py).take().ok_or(TAKEN).or_raise()
    }

    fn with<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut core::Batch) -> Result<T, Error>,
    ) -> PyResult<T> {
        self.0.lock(py).as_mut().ok_or(TAKEN).and_then(work).or_raise()
    }
}

#[pymethods]
impl Batch {
    /// Adds a full http or https URL, under a number of your choice.
    fn add(&self, py: Python<'_>, id: u64, url: Text<'_>) -> PyResult<()> {
        self.with(py, |batch| batch.add(id, url))
    }

    /// What to do at `now`, in Unix seconds.
    fn next(&self, py: Python<'_>, now: Seconds) -> PyResult<Turn> {
        let (action, visit, until) = self.with(py, |batch| Ok(batch.next(now.0)))?.into_parts();
        let (id, visit) = visit.unzip();
        let visit = visit.map(|visit| Py::new(py, Visit::new(visit))).transpose()?;
        Ok(Turn { action: Member(action), id, visit, until: until.map(Time::seconds) })
    }

    /// Takes back a visit that a turn lent, and leaves that object cancelled. Cancel it first to give it up.
    fn resume(&self, py: Python<'_>, id: u64, visit: &Visit) -> PyResult<()> {
        let mut visit = visit.0.lock(py);
        self.with(py, |batch| batch.resume_with(id, || visit.take()))
    }
}
