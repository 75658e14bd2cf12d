//! One origin's robots.txt state alone.

use std::ffi::c_char;
use std::sync::Mutex;

use crawlrules_core::RobotsCache;
use crawlrules_core::bindings::Named;

use crate::boundary::*;
use crate::response::{crawlrules_error, crawlrules_response};
use crate::results::*;
use crate::robots::crawlrules_robots;
use crate::text::{crawlrules_buffer, crawlrules_time};
use crate::verdict::crawlrules_verdict;

/// The cached copy and outage timeline of one origin's robots.txt.
pub struct crawlrules_cache(Mutex<RobotsCache>);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_new(
    agent: *const c_char,
    agent_len: usize,
    profile: u32,
    out: *mut *mut crawlrules_cache,
) -> crawlrules_result {
    create(out, || {
        Ok(crawlrules_cache(RobotsCache::new(utf8(agent, agent_len)?, optional(profile)?)?.into()))
    })
}

/// An origin's robots.txt at one moment.
#[repr(C)]
pub struct crawlrules_cache_info {
    pub phase: u32,
    /// Whether robots.txt should be fetched now.
    pub is_due: bool,
    pub due_at: crawlrules_time,
    pub outage_since: crawlrules_time,
    pub reserved: [u64; 4],
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_get_info(
    cache: *mut crawlrules_cache,
    now: f64,
    out: *mut crawlrules_cache_info,
) -> crawlrules_result {
    answer(out, || {
        let (mut cache, now) = (take(&borrow(cache)?.0)?, time(now)?);
        Ok(crawlrules_cache_info {
            is_due: cache.is_due(now),
            phase: cache.phase(now).number(),
            due_at: cache.due_at().into(),
            outage_since: cache.outage_since().into(),
            reserved: [0; 4],
        })
    })
}

/// Records the last response of a fetch. A redirect counts as one that could not be followed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_respond(
    cache: *mut crawlrules_cache,
    now: f64,
    response: *const crawlrules_response,
) -> crawlrules_result {
    guard(|| {
        let (mut cache, now) = (take(&borrow(cache)?.0)?, time(now)?);
        borrow(response)?.with(|response| cache.respond(now, response))
    })
}

/// Records a fetch that got no response.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_fail(
    cache: *mut crawlrules_cache,
    now: f64,
    error: *const crawlrules_error,
) -> crawlrules_result {
    guard(|| Ok(take(&borrow(cache)?.0)?.fail(time(now)?, borrow(error)?.read()?)?))
}

/// Records a page fetch on this origin. It matters only once an outage has lasted 30 days.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_record_page(
    cache: *mut crawlrules_cache,
    now: f64,
    verdict: *const crawlrules_verdict,
) -> crawlrules_result {
    guard(|| {
        take(&borrow(cache)?.0)?.record_page(time(now)?, &borrow(verdict)?.read()?);
        Ok(())
    })
}

/// The verdict that stops a fetch of a full URL, or one whose outcome is 0 to go ahead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_check(
    cache: *const crawlrules_cache,
    now: f64,
    url: *const c_char,
    url_len: usize,
    out: *mut crawlrules_verdict,
) -> crawlrules_result {
    answer(out, || {
        Ok(take(&borrow(cache)?.0)?
            .check(time(now)?, bytes(url, url_len)?)?
            .as_ref()
            .map(Into::into)
            .unwrap_or_default())
    })
}

/// A copy of the compiled file that is in force, for the caller to free, or NULL if none is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_robots(
    cache: *const crawlrules_cache,
    now: f64,
    out: *mut *mut crawlrules_robots,
) -> crawlrules_result {
    answer(out, || {
        let robots = take(&borrow(cache)?.0)?.robots(time(now)?);
        Ok(robots.map_or(std::ptr::null_mut(), |robots| {
            Box::into_raw(Box::new(crawlrules_robots((*robots).clone())))
        }))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_free(cache: *mut crawlrules_cache) {
    destroy(cache);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_save(
    cache: *const crawlrules_cache,
    out: *mut crawlrules_buffer,
) -> crawlrules_result {
    answer(out, || Ok(take(&borrow(cache)?.0)?.save().into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_cache_load(
    data: *const u8,
    data_len: usize,
    out: *mut *mut crawlrules_cache,
) -> crawlrules_result {
    create(out, || Ok(crawlrules_cache(RobotsCache::load(slice(data, data_len)?)?.into())))
}
