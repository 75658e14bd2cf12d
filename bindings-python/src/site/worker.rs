//! A job on a thread of its own, while Python's thread shows progress and watches for Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crawlrules_site::{Progress, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::report::{Report, raise};

const TICK: Duration = Duration::from_millis(50);

/// `show` is called with the stage's name, how much of it is done, and its total. If a job that `ends_promptly`
/// is interrupted, the exception gets what it had done as `report`.
pub fn run(
    show: &Bound<'_, PyAny>,
    ends_promptly: bool,
    job: impl FnOnce(&Progress) -> Result<crawlrules_site::Report> + Send + 'static,
) -> PyResult<Report> {
    let (py, progress, (sender, mut result)) = (show.py(), Progress::default(), channel());
    let watched = progress.clone();
    // It is never joined, as it may be waiting on a pipe when Ctrl-C comes.
    std::thread::Builder::new().spawn(move || sender.send(job(&progress)).is_ok())?;
    loop {
        let waiting = &mut result;
        match py.detach(move || waiting.recv_timeout(TICK)) {
            Ok(result) => return result.map(Report).map_err(raise),
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the job panicked")),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let tick = || watched.stage().map_or(Ok(()), |at| show.call1((at.name, at.done, at.total)).map(drop));
        if let Err(error) = py.check_signals().and_then(|()| tick()) {
            watched.cancel();
            if ends_promptly
                && watched.stage().is_some()
                && let Ok(Ok(report)) = py.detach(move || result.recv())
            {
                error.value(py).setattr("report", Report(report))?;
            }
            return Err(error);
        }
    }
}
