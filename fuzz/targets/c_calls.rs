//! Sequences of C calls on any mix of live and NULL handles. Run it under AddressSanitizer.
#![no_main]
#![allow(unsafe_op_in_unsafe_fn, reason = "every line is a C call")]

use std::hint::black_box;
use std::mem::{replace, zeroed};
use std::ptr::{null, null_mut};

use crawlrules::{
    chain::*, crawler::*, history::*, lint::*, response::*, results::*, robots::*, robots_cache::*, text::*,
    verdict::*, visit::*,
};

const AGENTS: &[&str] = &["Googlebot", "FooBot", "GoogleDocs", ""];
const URLS: &[&str] =
    &["https://a.example/", "https://a.example/x", "http://b.example/y", "http://10.0.0.1/", "/x"];
const BODIES: &[&str] =
    &["User-agent: *\nDisallow: /x\nCrawl-delay: 5\nSitemap: /s", "<title>404 Not Found</title>", ""];
const HEADERS: &[&str] = &["location", "retry-after", "refresh", "x-robots-tag", "cache-control"];
const VALUES: &[&str] = &["/x", "http://b.example/y", "120", "0;url=/z", "noindex", "max-age=0"];
const ERRORS: &[&str] = &["timeout", "private_address", "ENOTFOUND", "EMFILE"];
const TIMES: &[f64] =
    &[0.0, 1.0, 61.0, 43_200.0, 86_400.0, 2_592_001.0, -5.0, 1e300, f64::INFINITY, f64::NAN];
const STATUSES: &[i32] = &[200, 204, 301, 302, 304, 404, 429, 503, 103, 0, -1, 1000];

struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn below(&mut self, end: usize) -> usize {
        usize::from(self.0.split_off_first().copied().unwrap_or(0)) % end
    }

    fn number(&mut self, end: usize) -> u32 {
        self.below(end) as u32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A usual value, NULL, or raw bytes.
    fn text(&mut self, usual: &[&'static str]) -> crawlrules_str {
        match self.below(16) {
            15 => crawlrules_str { data: null(), len: self.below(2) },
            14 => {
                let length = self.below(256).min(self.0.len());
                crawlrules_str { data: self.0.split_off(..length).unwrap().as_ptr().cast(), len: length }
            }
            _ => self.pick(usual).into(),
        }
    }
}

fn succeeded(result: crawlrules_result) -> bool {
    assert_ne!(result, CRAWLRULES_ERROR_PANIC);
    result == CRAWLRULES_OK
}

/// Calls a function whose last argument is its output.
macro_rules! output {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = zeroed();
        succeeded($function($($argument,)* &raw mut out)).then_some(out)
    }};
}

/// Reads every byte, so that the sanitizer sees a pointer that dangles.
unsafe fn read(texts: &[crawlrules_str]) {
    for text in texts.iter().filter(|text| !text.data.is_null()) {
        black_box(
            str::from_utf8(std::slice::from_raw_parts(text.data.cast(), text.len).to_vec().as_slice())
                .unwrap(),
        );
    }
}

unsafe fn read_details(details: &crawlrules_details) {
    read(&[details.evidence, details.target, details.canonical_url]);
}

unsafe fn free(mut buffer: crawlrules_buffer) {
    crawlrules_buffer_free(&mut buffer);
    crawlrules_buffer_free(&mut buffer);
}

unsafe fn run(mut input: Input<'_>) {
    let (mut crawler, mut robots, mut cache) = (null_mut(), null_mut(), null_mut());
    let (mut chain, mut history, mut visits) = (null_mut(), null_mut(), [null_mut(); 2]);
    let mut verdict: crawlrules_verdict = zeroed();
    let mut saved: crawlrules_buffer = zeroed();
    macro_rules! renew {
        ($handle:expr, $free:ident, $($call:tt)+) => {{
            let new = output!($($call)+).unwrap_or(null_mut());
            $free(replace(&mut $handle, new))
        }};
    }
    macro_rules! save {
        ($($call:tt)+) => {
            output!($($call)+).into_iter().for_each(|new| free(replace(&mut saved, new)))
        };
    }
    while !input.0.is_empty() {
        let (call, slot, now) = (input.below(40), input.below(2), input.pick(TIMES));
        let (agent, url, body) = (input.text(AGENTS), input.text(URLS), input.text(BODIES));
        let (small, flags, status) = (input.number(5), input.number(3), input.pick(STATUSES));
        let error = crawlrules_error {
            domain: input.number(5),
            code: input.below(120) as i32,
            name: input.text(ERRORS),
        };
        let header = crawlrules_header { name: input.text(HEADERS), value: input.text(VALUES) };
        let response = crawlrules_response {
            status,
            headers: &header,
            header_count: input.below(2),
            body_was_read: flags != 2,
            body: body.data.cast(),
            body_len: body.len,
            error: if small == 4 { &error } else { null() },
            reserved: [0; 4],
        };
        let (visit, index, value) = (visits[slot], small as usize, header.value);
        let bytes = |text: crawlrules_str| text.data.cast::<u8>();
        match call {
            0 => renew!(
                crawler,
                crawlrules_crawler_free,
                crawlrules_crawler_new(agent.data, agent.len, small, slot)
            ),
            1 => renew!(
                visits[slot],
                crawlrules_visit_free,
                crawlrules_visit_new(crawler, url.data, url.len, now, flags)
            ),
            2 => output!(crawlrules_visit_next(visit, now)).into_iter().for_each(|step| read(&[step.url])),
            3 => _ = succeeded(crawlrules_visit_respond(visit, now, &response)),
            4 => _ = succeeded(crawlrules_visit_fail(visit, now, &error)),
            5 => _ = succeeded(crawlrules_visit_cancel(visit)),
            6 => output!(crawlrules_visit_get_info(visit)).into_iter().for_each(|info| {
                read(&[info.url, info.final_url]);
                read_details(&info.details);
            }),
            7 => {
                output!(crawlrules_visit_hop(visit, index)).iter().for_each(|hop| read_details(&hop.details))
            }
            8 => save!(crawlrules_visit_save(visit)),
            9 => renew!(visits[slot], crawlrules_visit_free, crawlrules_visit_load(saved.data, saved.len)),
            10 => save!(crawlrules_crawler_save(crawler)),
            11 => renew!(crawler, crawlrules_crawler_free, crawlrules_crawler_load(saved.data, saved.len)),
            12 => save!(crawlrules_crawler_save_origin(crawler, url.data, url.len)),
            13 => _ = succeeded(crawlrules_crawler_load_origin(crawler, saved.data, saved.len)),
            14 => _ = output!(crawlrules_crawler_phase(crawler, now, url.data, url.len)),
            15 => renew!(
                robots,
                crawlrules_robots_free,
                crawlrules_robots_new(bytes(body), body.len, agent.data, agent.len, small, flags)
            ),
            16 => output!(crawlrules_robots_explain(robots, url.data, url.len)).into_iter().for_each(|why| {
                assert_eq!(output!(crawlrules_robots_allowed(robots, url.data, url.len)), Some(why.allowed));
                free(why.rule);
            }),
            17 => output!(crawlrules_robots_get_info(robots)).iter().for_each(|info| read(&[info.sitemaps])),
            18 => save!(crawlrules_robots_save(robots)),
            19 => renew!(robots, crawlrules_robots_free, crawlrules_robots_load(saved.data, saved.len)),
            20 => renew!(cache, crawlrules_cache_free, crawlrules_cache_new(agent.data, agent.len, small)),
            21 => _ = succeeded(crawlrules_cache_respond(cache, now, &response)),
            22 => _ = succeeded(crawlrules_cache_fail(cache, now, &error)),
            23 => {
                succeeded(crawlrules_cache_record_page(cache, now, &verdict));
                output!(crawlrules_cache_get_info(cache, now));
                succeeded(crawlrules_cache_check(cache, now, url.data, url.len, &mut verdict));
            }
            24 => renew!(robots, crawlrules_robots_free, crawlrules_cache_robots(cache, now)),
            25 => save!(crawlrules_cache_save(cache)),
            26 => renew!(cache, crawlrules_cache_free, crawlrules_cache_load(saved.data, saved.len)),
            27 => renew!(chain, crawlrules_chain_free, crawlrules_chain_new(url.data, url.len, small, flags)),
            28 => {
                succeeded(crawlrules_chain_follow(chain, status, value.data, value.len, &mut verdict));
                output!(crawlrules_chain_get_info(chain)).iter().for_each(|info| read(&[info.url]));
                output!(crawlrules_chain_hop(chain, index)).iter().for_each(|hop| read_details(&hop.details));
            }
            29 => save!(crawlrules_chain_save(chain)),
            30 => renew!(chain, crawlrules_chain_free, crawlrules_chain_load(saved.data, saved.len)),
            31 => renew!(history, crawlrules_history_free, crawlrules_history_new(slot == 1)),
            32 => {
                succeeded(crawlrules_history_record(history, now, &verdict, url.data, url.len));
                let standing = output!(crawlrules_history_status(history, (slot == 1).then_some(now).into()));
                standing.into_iter().for_each(|standing| free(standing.target));
            }
            33 => save!(crawlrules_history_save(history)),
            34 => renew!(history, crawlrules_history_free, crawlrules_history_load(saved.data, saved.len)),
            35 => {
                succeeded(crawlrules_classify(status, &mut verdict));
                succeeded(crawlrules_classify_error(&error, &mut verdict));
                if slot == 1 {
                    (verdict.rule, verdict.status) =
                        (input.number(256), input.number(256) << input.number(20));
                }
            }
            36 => {
                let page =
                    output!(crawlrules_page_new(now, url.data, url.len, agent.data, agent.len, &response));
                let page = page.unwrap_or(null_mut());
                output!(crawlrules_page_details(page)).iter().for_each(|details| read_details(details));
                crawlrules_page_free(page);
            }
            37 => {
                let lint = output!(crawlrules_lint_new(bytes(body), body.len)).unwrap_or(null_mut());
                output!(crawlrules_lint_get(lint, index))
                    .iter()
                    .for_each(|found| read(&[found.message, found.fix]));
                crawlrules_lint_free(lint);
            }
            38 => {
                let diff = output!(crawlrules_diff_new(
                    bytes(body),
                    body.len,
                    bytes(value),
                    value.len,
                    &url,
                    1,
                    &agent,
                    slot,
                    small
                ));
                let diff = diff.unwrap_or(null_mut());
                output!(crawlrules_diff_get(diff, index))
                    .iter()
                    .for_each(|flip| read(&[flip.url, flip.before.rule]));
                crawlrules_diff_free(diff);
            }
            _ => {
                let (table, number) = (input.number(256), input.number(256));
                read(&[
                    crawlrules_name(table, number),
                    crawlrules_meaning(table, number),
                    crawlrules_label(number),
                ]);
                black_box(std::ffi::CStr::from_ptr(crawlrules_result_message(number)));
                output!(crawlrules_robots_url(url.data, url.len)).into_iter().for_each(|url| free(url));
                output!(crawlrules_crawler_name(agent.data, agent.len))
                    .into_iter()
                    .for_each(|name| free(name));
                output!(crawlrules_is_public_address(value.data, value.len));
                output!(crawlrules_may_send_header(header.name.data, header.name.len, small, slot == 1));
            }
        }
    }
    // Visits outlive their crawler.
    crawlrules_crawler_free(crawler);
    visits.into_iter().for_each(|visit| crawlrules_visit_free(visit));
    crawlrules_robots_free(robots);
    crawlrules_cache_free(cache);
    crawlrules_chain_free(chain);
    crawlrules_history_free(history);
    free(saved);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| unsafe { run(Input(input)) });
