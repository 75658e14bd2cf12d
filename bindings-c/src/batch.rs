//! A batch: many visits, and which of them goes next.

use std::ffi::c_char;
use std::ptr::null_mut;
use std::sync::Mutex;

use crawlrules_core::bindings::Named;
use crawlrules_core::{Batch, BatchOptions, VisitOptions};

use crate::boundary::*;
use crate::crawler::{CRAWLRULES_PRIVATE, crawlrules_crawler};
use crate::results::*;
use crate::text::crawlrules_time;
use crate::visit::crawlrules_visit;

/// It owns turns between hosts, retries and `max_wait`, and does no I/O.
pub struct crawlrules_batch(Mutex<Batch>);

/// What a batch needs next. Fields that do not belong to the action are zero.
#[repr(C)]
pub struct crawlrules_turn {
    /// For CRAWLRULES_ACTION_FETCH, make the visit's one fetch, report on it, and call crawlrules_batch_resume.
    pub action: u32,
    /// The id that the visit's URL was added with.
    pub id: u64,
    /// For a fetch, and for CRAWLRULES_ACTION_FINISHED. It is always yours to free.
    pub visit: *mut crawlrules_visit,
    /// For a wait: when to ask again, unless a visit is resumed or added first.
    pub until: crawlrules_time,
    pub reserved: [u64; 4],
}

/// `rate` is the most requests a second to each host, or 0 for no cap. `max_wait` bounds each wait that a host
/// imposes. `flags` are those of a visit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_batch_new(
    crawler: *const crawlrules_crawler,
    concurrency: u32,
    rate: f64,
    retries: u32,
    max_wait: f64,
    flags: u32,
    out: *mut *mut crawlrules_batch,
) -> crawlrules_result {
    create(out, || {
        let visit = VisitOptions::new(Some(max_wait), flag(flags, CRAWLRULES_PRIVATE)?)?;
        let options = BatchOptions::new(
            concurrency.into(),
            Some(rate).filter(|&rate| rate != 0.0),
            retries.into(),
            visit,
        );
        Ok(crawlrules_batch(borrow(crawler)?.0.batch(options)?.into()))
    })
}

/// Adds a full http or https URL, under a number of your choice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_batch_add(
    batch: *mut crawlrules_batch,
    id: u64,
    url: *const c_char,
    url_len: usize,
) -> crawlrules_result {
    guard(|| Ok(take(&borrow(batch)?.0)?.add(id, bytes(url, url_len)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_batch_next(
    batch: *mut crawlrules_batch,
    now: f64,
    out: *mut crawlrules_turn,
) -> crawlrules_result {
    answer(out, || {
        let (action, visit, until) = take(&borrow(batch)?.0)?.next(time(now)?).into_parts();
        let (id, visit) = visit.map_or((0, null_mut()), |(id, visit)| {
            (id, Box::into_raw(Box::new(crawlrules_visit(visit.into()))))
        });
        Ok(crawlrules_turn { action: action.number(), id, visit, until: until.into(), reserved: [0; 4] })
    })
}

/// Takes back a visit that a turn lent, and leaves that handle cancelled. Cancel it first to give it up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_batch_resume(
    batch: *mut crawlrules_batch,
    id: u64,
    visit: *mut crawlrules_visit,
) -> crawlrules_result {
    guard(|| {
        let mut visit = take(&borrow(visit)?.0)?;
        Ok(take(&borrow(batch)?.0)?.resume_with(id, || visit.take())?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_batch_free(batch: *mut crawlrules_batch) {
    destroy(batch);
}
