//! Text, bytes and times as they cross to C, and the functions that need no handle.

use std::ffi::c_char;

use crawlrules_core::bindings::ENUMS;
use crawlrules_core::{Agent, Time};

use crate::boundary::*;
use crate::results::*;

/// Borrowed text, not NUL-terminated. `data` is NULL for none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct crawlrules_str {
    pub data: *const c_char,
    pub len: usize,
}

impl From<&str> for crawlrules_str {
    fn from(text: &str) -> Self {
        // An empty Rust string's pointer is not one that C may pass on.
        Self { data: if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() }, len: text.len() }
    }
}

impl From<Option<&str>> for crawlrules_str {
    fn from(text: Option<&str>) -> Self {
        text.map_or(Self { data: std::ptr::null(), len: 0 }, Self::from)
    }
}

/// Bytes that the caller owns, and gives back to crawlrules_buffer_free. `data` is NULL if there are none.
#[repr(C)]
pub struct crawlrules_buffer {
    pub data: *mut u8,
    pub len: usize,
}

impl From<Vec<u8>> for crawlrules_buffer {
    fn from(bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        Self {
            data: if len == 0 {
                std::ptr::null_mut()
            } else {
                Box::into_raw(bytes.into_boxed_slice()).cast()
            },
            len,
        }
    }
}

/// Frees the bytes and empties the buffer, so that freeing it again does no harm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_buffer_free(buffer: *mut crawlrules_buffer) {
    if let Some(buffer) = buffer.as_mut().filter(|buffer| !buffer.data.is_null()) {
        drop(Box::from_raw(std::ptr::slice_from_raw_parts_mut(buffer.data, buffer.len)));
        *buffer = Vec::new().into();
    }
}

/// A time or a delay in seconds, if there is one.
#[repr(C)]
pub struct crawlrules_time {
    pub is_set: bool,
    pub seconds: f64,
}

impl From<Option<f64>> for crawlrules_time {
    fn from(seconds: Option<f64>) -> Self {
        Self { is_set: seconds.is_some(), seconds: seconds.unwrap_or_default() }
    }
}

impl From<Option<Time>> for crawlrules_time {
    fn from(time: Option<Time>) -> Self {
        time.map(Time::seconds).into()
    }
}

fn enum_value(table: u32, value: u32) -> Option<&'static (&'static str, &'static str)> {
    ENUMS.get((table as usize).checked_sub(1)?)?.values.get((value as usize).checked_sub(1)?)
}

/// The name of an enum's value, as in crawlrules_name(CRAWLRULES_ENUM_OUTCOME, verdict.outcome), or none.
#[unsafe(no_mangle)]
pub extern "C" fn crawlrules_name(table: u32, value: u32) -> crawlrules_str {
    enum_value(table, value).map(|(name, _)| *name).into()
}

/// What an enum's value means, or none. For a rule, this is the verdict's explanation.
#[unsafe(no_mangle)]
pub extern "C" fn crawlrules_meaning(table: u32, value: u32) -> crawlrules_str {
    enum_value(table, value).map(|(_, meaning)| *meaning).into()
}

/// The User-Agent for a fetcher to send unless its user sets one. It never poses as Googlebot.
#[unsafe(no_mangle)]
pub extern "C" fn crawlrules_user_agent() -> crawlrules_str {
    crawlrules_core::USER_AGENT.into()
}

/// The URL of the robots.txt file that governs `url`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_url(
    url: *const c_char,
    url_len: usize,
    out: *mut crawlrules_buffer,
) -> crawlrules_result {
    answer(out, || Ok(crawlrules_core::robots_url(bytes(url, url_len)?)?.into_bytes().into()))
}

/// The name that robots.txt knows a User-Agent header by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_crawler_name(
    agent: *const c_char,
    agent_len: usize,
    out: *mut crawlrules_buffer,
) -> crawlrules_result {
    answer(out, || Ok(Agent::new(utf8(agent, agent_len)?)?.name().as_bytes().to_vec().into()))
}

/// How many bytes of a response a crawler reads. `content_type` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_size_limit(
    agent: *const c_char,
    agent_len: usize,
    content_type: *const c_char,
    content_type_len: usize,
    out: *mut usize,
) -> crawlrules_result {
    answer(out, || {
        Ok(Agent::new(utf8(agent, agent_len)?)?.size_limit(optional_bytes(content_type, content_type_len)?))
    })
}

/// Whether an IP address, as text, is on the public internet. Hold `public_only` steps against this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_is_public_address(
    address: *const c_char,
    address_len: usize,
    out: *mut bool,
) -> crawlrules_result {
    answer(out, || {
        Ok(crawlrules_core::is_public_address(crawlrules_core::bindings::parse_address(utf8(
            address,
            address_len,
        )?)?))
    })
}

/// Whether a header of yours may go with a fetch, given the step's `kind` and `send_credentials`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_may_send_header(
    name: *const c_char,
    name_len: usize,
    kind: u32,
    send_credentials: bool,
    out: *mut bool,
) -> crawlrules_result {
    answer(out, || {
        Ok(crawlrules_core::may_send_header(bytes(name, name_len)?, named(kind)?, send_credentials))
    })
}
