//! A job on a thread of its own, while Python's thread shows progress and watches for Ctrl-C.

use std::io;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crawlrules_site::{Error, Progress, Result, shown};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

const TICK: Duration = Duration::from_millis(50);

/// `show` is called with the stage's name, how much of it is done, and its total.
pub fn run<T: Send + 'static>(
    show: &Bound<'_, PyAny>,
    job: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (py, progress, (sender, mut result)) = (show.py(), Progress::default(), channel());
    let watched = progress.clone();
    // It is never joined, as it may be waiting on a pipe when Ctrl-C comes.
    std::thread::Builder::new().spawn(move || sender.send(job(&progress)).is_ok())?;
    loop {
        let result = &mut result;
        match py.detach(move || result.recv_timeout(TICK)) {
            Ok(result) => return result.map_err(raise),
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the job panicked")),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let tick = || watched.stage().map_or(Ok(()), |at| show.call1((at.name, at.done, at.total)).map(drop));
        py.check_signals().and_then(|()| tick()).inspect_err(|_| watched.cancel())?;
    }
}

/// What the system refused becomes the `OSError` for its number, and bad input a `ValueError`.
pub fn raise(error: Error) -> PyErr {
    let message = shown(&format!("{error:#}")).into_owned();
    match error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()?.raw_os_error()) {
        Some(number) if cfg!(windows) => PyOSError::new_err((0, message, None::<()>, number)),
        Some(number) => PyOSError::new_err((number, message)),
        None => PyValueError::new_err(message),
    }
}
