//! robots.txt, compiled for one crawler.

use std::ffi::c_char;

use crawlrules_core::Robots;
use crawlrules_core::bindings::Named;

use crate::boundary::*;
use crate::results::*;
use crate::text::{crawlrules_buffer, crawlrules_str, crawlrules_time};

/// As a profile: "google" for Google's crawlers, and "rfc9309" for any other.
pub const CRAWLRULES_PROFILE_AUTO: u32 = 0;
/// As a flag: takes the name and every URL exactly as Google's parser takes them.
pub const CRAWLRULES_VERBATIM: u32 = 1;

/// A robots.txt file, compiled for one crawler.
pub struct crawlrules_robots(pub(crate) Robots);

/// Compiles `body` for a crawler's name or User-Agent header. No content of `body` is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_new(
    body: *const u8,
    body_len: usize,
    agent: *const c_char,
    agent_len: usize,
    profile: u32,
    flags: u32,
    out: *mut *mut crawlrules_robots,
) -> crawlrules_result {
    create(out, || {
        let compile = if flag(flags, CRAWLRULES_VERBATIM)? { Robots::verbatim } else { Robots::new };
        Ok(crawlrules_robots(compile(slice(body, body_len)?, utf8(agent, agent_len)?, optional(profile)?)?))
    })
}

/// Whether a full URL, or a path that starts with "/", may be fetched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_allowed(
    robots: *const crawlrules_robots,
    url: *const c_char,
    url_len: usize,
    out: *mut bool,
) -> crawlrules_result {
    answer(out, || Ok(borrow(robots)?.0.allowed(bytes(url, url_len)?)?))
}

/// An answer, and the line behind it.
#[repr(C)]
pub struct crawlrules_explanation {
    pub allowed: bool,
    /// From 1, or 0 if no rule matched.
    pub line: u32,
    /// That rule, such as "Disallow: /cart". Free it with crawlrules_buffer_free.
    pub rule: crawlrules_buffer,
    /// The cause, in a few words. It is static.
    pub reason: crawlrules_str,
    pub reserved: [u64; 4],
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_explain(
    robots: *const crawlrules_robots,
    url: *const c_char,
    url_len: usize,
    out: *mut crawlrules_explanation,
) -> crawlrules_result {
    answer(out, || {
        let found = borrow(robots)?.0.explain(bytes(url, url_len)?)?;
        let rule = found.rule.unwrap_or_default().into_bytes().into();
        Ok(crawlrules_explanation {
            allowed: found.allowed,
            line: found.line.unwrap_or(0),
            rule,
            reason: found.reason.into(),
            reserved: [0; 4],
        })
    })
}

/// What a compiled file holds besides its rules.
#[repr(C)]
pub struct crawlrules_robots_info {
    pub profile: u32,
    pub rule_count: usize,
    /// Only the rfc9309 profile applies it.
    pub crawl_delay: crawlrules_time,
    /// The Sitemap values, each followed by a line feed.
    pub sitemaps: crawlrules_str,
    pub reserved: [u64; 4],
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_get_info(
    robots: *const crawlrules_robots,
    out: *mut crawlrules_robots_info,
) -> crawlrules_result {
    answer(out, || {
        let robots = &borrow(robots)?.0;
        Ok(crawlrules_robots_info {
            profile: robots.profile().number(),
            rule_count: robots.rule_count(),
            crawl_delay: robots.crawl_delay().into(),
            sitemaps: robots.sitemap_lines().into(),
            reserved: [0; 4],
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_free(robots: *mut crawlrules_robots) {
    destroy(robots);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_save(
    robots: *const crawlrules_robots,
    out: *mut crawlrules_buffer,
) -> crawlrules_result {
    answer(out, || Ok(borrow(robots)?.0.save().into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_robots_load(
    data: *const u8,
    data_len: usize,
    out: *mut *mut crawlrules_robots,
) -> crawlrules_result {
    create(out, || Ok(crawlrules_robots(Robots::load(slice(data, data_len)?)?)))
}
