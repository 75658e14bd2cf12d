//! The core's body reader.

use crawlrules_core as core;
use crawlrules_core::{Error, Failure};
use pyo3::prelude::*;

use crate::arguments::Text;
use crate::client_error;
use crate::results::{Member, OrRaise, Shared, released, sized_work};

/// Takes a body's raw chunks, says when to stop, and decodes gzip, deflate, br and zstd within the size limit.
#[pyclass(frozen, module = "crawlrules")]
pub struct BodyReader(Shared<Option<core::BodyReader>>);

impl BodyReader {
    pub fn new(reader: core::BodyReader) -> Self {
        Self(Shared::new(Some(reader)))
    }
}

#[pymethods]
impl BodyReader {
    /// Takes the next chunk, and says whether more is wanted.
    fn feed(&self, py: Python<'_>, chunk: Text<'_>) -> bool {
        self.0
            .lock(py)
            .as_mut()
            .is_some_and(|reader| sized_work(py, chunk.bytes.len(), || reader.feed(&chunk.bytes)))
    }

    /// The `body` and `error` to give to `respond`. Pass whatever ended the transfer early.
    #[pyo3(signature = (error = None))]
    fn finish(
        &self,
        py: Python<'_>,
        error: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Vec<u8>, Option<Member<Failure>>)> {
        let error = error.map(|error| client_error::read(error, None)).transpose()?;
        let reader =
            self.0.lock(py).take().ok_or(Error::OutOfOrder("the body is already finished")).or_raise()?;
        let (body, failure) = released(py, || reader.finish_as_failure(error));
        Ok((body, failure.map(Member)))
    }
}
