//! A URL's history.

use std::ffi::c_char;
use std::sync::Mutex;

use crawlrules_core::History;
use crawlrules_core::bindings::Named;

use crate::boundary::*;
use crate::results::*;
use crate::text::{crawlrules_buffer, crawlrules_time};
use crate::verdict::crawlrules_verdict;

/// A URL's dated verdicts, in any order.
pub struct crawlrules_history(Mutex<History>);

/// `indexed` says that the URL was indexed before its first verdict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_history_new(
    indexed: bool,
    out: *mut *mut crawlrules_history,
) -> crawlrules_result {
    create(out, || Ok(crawlrules_history(History::new(indexed).into())))
}

/// Adds the URL's own verdict, with a redirect's `target`, which is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_history_record(
    history: *mut crawlrules_history,
    when: f64,
    verdict: *const crawlrules_verdict,
    target: *const c_char,
    target_len: usize,
) -> crawlrules_result {
    guard(|| {
        let target =
            optional_bytes(target, target_len)?.map(|target| String::from_utf8_lossy(target).into_owned());
        let verdict = borrow(verdict)?.read()?.with_target(target);
        take(&borrow(history)?.0)?.record(time(when)?, verdict);
        Ok(())
    })
}

/// Where a URL stands in the index at one moment.
#[repr(C)]
pub struct crawlrules_url_status {
    pub state: u32,
    pub since: crawlrules_time,
    /// When errors drop it, or a temporary redirect becomes permanent, unless it is fixed first.
    pub fix_by: crawlrules_time,
    /// Where it redirects. Free it with crawlrules_buffer_free.
    pub target: crawlrules_buffer,
    pub reserved: [u64; 4],
}

/// Where the URL stands at `now` if its latest verdict by then still holds or, if that is not set, as of
/// the last verdict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_history_status(
    history: *const crawlrules_history,
    now: crawlrules_time,
    out: *mut crawlrules_url_status,
) -> crawlrules_result {
    answer(out, || {
        let status = take(&borrow(history)?.0)?.status(now.is_set.then(|| time(now.seconds)).transpose()?);
        let target = status.target.unwrap_or_default().into_bytes().into();
        Ok(crawlrules_url_status {
            state: status.state.number(),
            since: status.since.into(),
            fix_by: status.fix_by.into(),
            target,
            reserved: [0; 4],
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_history_free(history: *mut crawlrules_history) {
    destroy(history);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_history_save(
    history: *const crawlrules_history,
    out: *mut crawlrules_buffer,
) -> crawlrules_result {
    answer(out, || Ok(take(&borrow(history)?.0)?.save().into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_history_load(
    data: *const u8,
    data_len: usize,
    out: *mut *mut crawlrules_history,
) -> crawlrules_result {
    create(out, || Ok(crawlrules_history(History::load(slice(data, data_len)?)?.into())))
}
