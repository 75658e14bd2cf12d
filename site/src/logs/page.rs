//! What a log shows of one URL.

use crawlrules_core::{Time, UrlLog, Verdict};

pub struct Page {
    pub log: UrlLog,
    pub requests: u64,
    pub first_seen: Time,
    pub status: u16,
    /// When it last asked for a slow-down.
    pub last_error: Option<Time>,
}

impl Page {
    /// Adds a request to the page in `slot`, which starts with its first.
    pub fn record<'a>(
        slot: &'a mut Option<Self>,
        time: Time,
        status: u16,
        verdict: &Verdict,
    ) -> &'a mut Self {
        if let Some(page) = slot {
            page.log.record(time, verdict);
        }
        let first = || Self {
            log: UrlLog::new(time, verdict),
            requests: 0,
            first_seen: time,
            status,
            last_error: None,
        };
        let page = slot.get_or_insert_with(first);
        (page.requests, page.status) = (page.requests + 1, status);
        page
    }
}
