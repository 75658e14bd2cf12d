//! The core's body reader.

use std::sync::Mutex;

use crawlrules_core::BodyReader;

use crate::boundary::*;
use crate::response::{crawlrules_error, crawlrules_response};
use crate::results::*;
use crate::text::{crawlrules_buffer, crawlrules_str};
use crate::visit::crawlrules_visit;

/// Takes a body's raw chunks, says when to stop, and decodes gzip, deflate, br and zstd within the size limit.
pub struct crawlrules_reader(Mutex<Option<BodyReader>>);

/// What to put in a crawlrules_response.
#[repr(C)]
pub struct crawlrules_body {
    pub bytes: crawlrules_buffer,
    /// The name for a crawlrules_error, or none if the body is sound.
    pub error: crawlrules_str,
    pub reserved: [u64; 4],
}

/// A reader for the body of the visit's current fetch. It reads only the response's headers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_reader_new(
    visit: *const crawlrules_visit,
    response: *const crawlrules_response,
    out: *mut *mut crawlrules_reader,
) -> crawlrules_result {
    create(out, || {
        let visit = take(&borrow(visit)?.0)?;
        Ok(crawlrules_reader(
            Some(borrow(response)?.with(|response| visit.body_reader(response.headers))?).into(),
        ))
    })
}

/// Takes the next chunk, and says whether more is wanted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_reader_feed(
    reader: *mut crawlrules_reader,
    data: *const u8,
    data_len: usize,
    out: *mut bool,
) -> crawlrules_result {
    answer(out, || {
        let chunk = slice(data, data_len)?;
        Ok(take(&borrow(reader)?.0)?.as_mut().is_some_and(|reader| reader.feed(chunk)))
    })
}

/// Gives the body, once. `cause` is optional: whatever ended the transfer early.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_reader_finish(
    reader: *mut crawlrules_reader,
    cause: *const crawlrules_error,
    out: *mut crawlrules_body,
) -> crawlrules_result {
    answer(out, || {
        let cause = cause.as_ref().map(|cause| cause.read()).transpose()?;
        let reader = take(&borrow(reader)?.0)?.take().ok_or(Refusal(CRAWLRULES_ERROR_OUT_OF_ORDER))?;
        let (bytes, failure) = reader.finish_as_failure(cause);
        Ok(crawlrules_body {
            bytes: bytes.into(),
            error: failure.map(|failure| failure.name()).into(),
            reserved: [0; 4],
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_reader_free(reader: *mut crawlrules_reader) {
    destroy(reader);
}
