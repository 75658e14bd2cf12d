//! Verdicts, and the functions that give one.

use std::ffi::c_char;
use std::sync::LazyLock;

use crawlrules_core::bindings::Named;
use crawlrules_core::{Agent, Directives, Hop, HttpUrl, Rule, Verdict};

use crate::boundary::*;
use crate::response::{crawlrules_error, crawlrules_response};
use crate::results::*;
use crate::text::{crawlrules_str, crawlrules_time};

/// What a crawler does with a URL. Each field but `status` holds the enum of that name.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct crawlrules_verdict {
    /// 0 if there is no verdict.
    pub outcome: u32,
    pub index: u32,
    pub crawl_rate: u32,
    pub canonical: u32,
    /// The response's, or 0. For robots_unreachable, this and `failure` are those of robots.txt.
    pub status: u32,
    pub failure: u32,
    /// crawlrules_meaning gives its explanation, and crawlrules_label its Search Console wording.
    pub rule: u32,
    pub basis: u32,
    pub reserved: [u64; 4],
}

impl From<&Verdict> for crawlrules_verdict {
    #[inline]
    fn from(verdict: &Verdict) -> Self {
        Self {
            outcome: verdict.outcome().number(),
            index: verdict.index().number(),
            crawl_rate: verdict.crawl_rate().number(),
            canonical: verdict.canonical().number(),
            status: verdict.status().map_or(0, u32::from),
            failure: verdict.failure().map_or(0, Named::number),
            rule: verdict.rule().number(),
            basis: verdict.basis().number(),
            reserved: [0; 4],
        }
    }
}

impl crawlrules_verdict {
    pub(crate) fn read(&self) -> Attempt<Verdict> {
        let status = (self.status != 0).then(|| crawlrules_core::classify(self.status.into())).transpose()?;
        Ok(Verdict::from_parts(
            named(self.rule)?,
            named(self.canonical)?,
            status.and_then(|verdict| verdict.status()),
            optional(self.failure)?,
        ))
    }
}

/// What a page's robots meta tags and X-Robots-Tag headers ask of one crawler.
#[repr(C)]
pub struct crawlrules_directives {
    pub noindex: bool,
    pub nofollow: bool,
    pub nosnippet: bool,
    pub noimageindex: bool,
    pub notranslate: bool,
    pub indexifembedded: bool,
    /// In characters; -1 is no limit, and CRAWLRULES_NOT_STATED that the page does not say.
    pub max_snippet: i32,
    pub max_image_preview: u32,
    /// In seconds, likewise.
    pub max_video_preview: i32,
    pub unavailable_after: crawlrules_time,
    pub reserved: [u64; 4],
}

pub const CRAWLRULES_NOT_STATED: i32 = -2;

impl From<Directives> for crawlrules_directives {
    fn from(directives: Directives) -> Self {
        let Directives { noindex, nofollow, nosnippet, noimageindex, notranslate, indexifembedded, .. } =
            directives;
        Self {
            noindex,
            nofollow,
            nosnippet,
            noimageindex,
            notranslate,
            indexifembedded,
            max_snippet: directives.max_snippet.unwrap_or(CRAWLRULES_NOT_STATED),
            max_image_preview: directives.max_image_preview.map_or(0, Named::number),
            max_video_preview: directives.max_video_preview.unwrap_or(CRAWLRULES_NOT_STATED),
            unavailable_after: directives.unavailable_after.into(),
            reserved: [0; 4],
        }
    }
}

/// A verdict with all that is known beyond its rule. Its text belongs to the handle that gave it.
#[repr(C)]
pub struct crawlrules_details {
    pub verdict: crawlrules_verdict,
    /// What decided it: the error message found, the robots.txt line, the refused target.
    pub evidence: crawlrules_str,
    /// Where a redirect points.
    pub target: crawlrules_str,
    /// The page's rel=canonical, unless it names several different ones.
    pub canonical_url: crawlrules_str,
    pub directives: crawlrules_directives,
    /// Whether the response reached the crawler's size limit, so that only its start counts.
    pub size_limited: bool,
    pub reserved: [u64; 4],
}

impl From<Option<&Verdict>> for crawlrules_details {
    fn from(verdict: Option<&Verdict>) -> Self {
        let none = Default::default();
        let details = verdict.map_or(&none, Verdict::details);
        Self {
            verdict: verdict.map(Into::into).unwrap_or_default(),
            evidence: details.evidence.as_deref().into(),
            target: details.target.as_deref().into(),
            canonical_url: details.canonical_url.as_deref().into(),
            directives: details.directives.into(),
            size_limited: details.size_limited,
            reserved: [0; 4],
        }
    }
}

/// One redirect that was followed. Its status and target are in `details`.
#[repr(C)]
pub struct crawlrules_hop {
    pub url: crawlrules_str,
    pub details: crawlrules_details,
    pub reserved: [u64; 4],
}

impl From<&Hop> for crawlrules_hop {
    fn from(hop: &Hop) -> Self {
        Self { url: hop.url.as_str().into(), details: Some(&hop.verdict).into(), reserved: [0; 4] }
    }
}

/// Search Console's wording for a rule, or none.
#[unsafe(no_mangle)]
pub extern "C" fn crawlrules_label(rule: u32) -> crawlrules_str {
    Rule::from_number(rule).ok().and_then(Rule::label).into()
}

/// The verdict for an HTTP status from 100 to 999.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_classify(status: i32, out: *mut crawlrules_verdict) -> crawlrules_result {
    // Copying a ready-made struct is several times quicker than looking up each field.
    static BY_STATUS: LazyLock<[Option<crawlrules_verdict>; 1000]> = LazyLock::new(|| {
        std::array::from_fn(|status| crawlrules_core::classify(status as i64).ok().as_ref().map(Into::into))
    });
    answer(out, || match BY_STATUS.get(status as usize) {
        Some(Some(verdict)) => Ok(*verdict),
        _ => Ok((&crawlrules_core::classify(status.into())?).into()),
    })
}

/// The verdict for a client's error. One that is not the site's is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_classify_error(
    error: *const crawlrules_error,
    out: *mut crawlrules_verdict,
) -> crawlrules_result {
    answer(out, || Ok((&borrow(error)?.read()?.verdict()).into()))
}

/// The verdict on one response, which owns its text.
pub struct crawlrules_page(Verdict);

/// Judges one whole response: its status, headers, meta tags and text. It follows no redirect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_page_new(
    now: f64,
    url: *const c_char,
    url_len: usize,
    agent: *const c_char,
    agent_len: usize,
    response: *const crawlrules_response,
    out: *mut *mut crawlrules_page,
) -> crawlrules_result {
    create(out, || {
        let (now, url, agent) =
            (time(now)?, HttpUrl::parse(bytes(url, url_len)?)?, Agent::new(utf8(agent, agent_len)?)?);
        borrow(response)?
            .with(|response| crawlrules_core::classify_response(now, &url, response, &agent))
            .map(crawlrules_page)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_page_details(
    page: *const crawlrules_page,
    out: *mut crawlrules_details,
) -> crawlrules_result {
    answer(out, || Ok(Some(&borrow(page)?.0).into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_page_free(page: *mut crawlrules_page) {
    destroy(page);
}
