//! Crawlers, visits and their steps.

use crawlrules_core::{Agent, Crawler, FetchKind, Named, Step, Visit, VisitOptions, limits};
use napi::bindgen_prelude::{Buffer, Either};
use napi::{Env, Result};
use napi_derive::napi;
use serde_json::json;

use crate::arguments::{Number, client_error, named, with_response};
use crate::handles::{Held, keep};
use crate::results::{OrThrow, Packed, hops_json, millis, pack};
use crate::text::{Text, Unread};

#[napi(catch_unwind)]
pub fn crawler_new(
    env: &Env,
    agent: Text<'_>,
    profile: Option<Text<'_>>,
    max_origins: Option<Number>,
    max_bytes: Option<Number>,
) -> Result<u32> {
    let max_origins = max_origins.map(|count| count.whole(env)).transpose()?;
    let max_origins = max_origins.map_or(limits::DEFAULT_MAX_ORIGINS, |count| count.try_into().unwrap_or(0));
    let agent = Agent::new(agent.as_str(env)?).or_throw(env)?;
    let crawler = Crawler::for_agent(agent, named(env, profile)?, max_origins).or_throw(env)?;
    if let Some(max_bytes) = max_bytes {
        crawler.set_max_bytes(max_bytes.whole(env)?.try_into().unwrap_or(0));
    }
    keep(env, crawler, 0)
}

#[napi(catch_unwind)]
pub fn crawler_facts(crawler: Held<Crawler>) -> String {
    let crawler = crawler.borrow();
    json!({"agent": crawler.agent().name(), "profile": crawler.profile(), "originCount": crawler.origin_count()})
        .to_string()
}

#[napi(catch_unwind)]
pub fn crawler_phase(env: &Env, crawler: Held<Crawler>, now: Number, url: Text<'_>) -> Result<&'static str> {
    let crawler = crawler.borrow();
    crawler.phase(now.time(env)?, url).map(Named::name).or_throw(env)
}

#[napi(catch_unwind)]
pub fn crawler_save(crawler: Held<Crawler>) -> Buffer {
    let crawler = crawler.borrow();
    crawler.save().into()
}

#[napi(catch_unwind)]
pub fn crawler_load(env: &Env, data: Text<'_>) -> Result<u32> {
    keep(env, Crawler::load(data.as_ref()).or_throw(env)?, data.as_ref().len())
}

#[napi(catch_unwind)]
pub fn crawler_save_origin(env: &Env, crawler: Held<Crawler>, url: Text<'_>) -> Result<Buffer> {
    let crawler = crawler.borrow();
    crawler.save_origin(url).map(Buffer::from).or_throw(env)
}

#[napi(catch_unwind)]
pub fn crawler_load_origin(env: &Env, crawler: Held<Crawler>, data: Text<'_>) -> Result<()> {
    let crawler = crawler.borrow();
    crawler.load_origin(data.as_ref()).or_throw(env)
}

#[inline]
pub fn visit_new(
    env: &Env,
    crawler: Held<Crawler>,
    url: Unread,
    max_wait: Option<Number>,
    private: bool,
) -> Result<u32> {
    let options = VisitOptions { max_wait: max_wait.map(|millis| millis.0 / 1000.0), private };
    keep(env, url.with(|url| crawler.borrow().visit_with(url, options).or_throw(env))?, 0)
}

/// 0 when done; a fetch as `max_bytes * 8` plus three flags; a wait as JSON.
#[inline]
pub fn visit_next(env: &Env, visit: Held<Visit>, now: Number) -> Result<Either<u32, String>> {
    let mut visit = visit.borrow_mut();
    Ok(match visit.next(now.time(env)?) {
        Step::Done => Either::A(0),
        Step::Fetch(fetch) => {
            let flags = [fetch.kind == FetchKind::Robots, fetch.public_only, fetch.send_credentials];
            Either::A(
                flags.into_iter().fold(fetch.max_bytes as u32, |packed, flag| packed << 1 | u32::from(flag)),
            )
        }
        Step::Wait { until, reason } => {
            Either::B(json!({"action": "wait", "until": until, "reason": reason}).to_string())
        }
    })
}

/// The URL of the fetch that `visit_next` has just given.
#[inline]
pub fn visit_fetch_url(env: &Env, visit: Held<Visit>, now: Number) -> Result<String> {
    let mut visit = visit.borrow_mut();
    Ok(if let Step::Fetch(fetch) = visit.next(now.time(env)?) { fetch.url.into() } else { String::new() })
}

#[inline]
pub fn visit_respond(
    env: &Env,
    visit: Held<Visit>,
    now: Number,
    status: Number,
    headers: Option<Vec<Text<'_>>>,
    body: Option<Text<'_>>,
    error: Option<Text<'_>>,
) -> Result<()> {
    let mut visit = visit.borrow_mut();
    let now = now.time(env)?;
    with_response(env, status, headers, body, error, |response| visit.respond(now, response))
}

#[napi(catch_unwind)]
pub fn visit_fail(env: &Env, visit: Held<Visit>, now: Number, error: Text<'_>) -> Result<()> {
    let mut visit = visit.borrow_mut();
    visit.fail(now.time(env)?, client_error(env, &error)?).or_throw(env)
}

#[napi(catch_unwind)]
pub fn visit_cancel(visit: Held<Visit>) {
    let mut visit = visit.borrow_mut();
    visit.cancel();
}

#[napi(catch_unwind)]
pub fn visit_done(visit: Held<Visit>) -> bool {
    let visit = visit.borrow();
    visit.is_done()
}

#[napi(catch_unwind)]
pub fn visit_verdict(visit: Held<Visit>, own: bool) -> Packed {
    let visit = visit.borrow();
    pack(if own { visit.own_verdict() } else { visit.verdict() })
}

#[napi(catch_unwind)]
pub fn visit_url(visit: Held<Visit>, last: bool) -> String {
    let visit = visit.borrow();
    if last { visit.final_url() } else { visit.url() }.into()
}

#[napi(catch_unwind)]
pub fn visit_hops(visit: Held<Visit>) -> String {
    let visit = visit.borrow();
    hops_json(visit.hops())
}

#[napi(catch_unwind)]
pub fn visit_retry_at(visit: Held<Visit>) -> Option<f64> {
    let visit = visit.borrow();
    millis(visit.retry_at())
}

#[napi(catch_unwind)]
pub fn visit_save(env: &Env, visit: Held<Visit>) -> Result<Buffer> {
    let visit = visit.borrow();
    visit.save().map(Buffer::from).or_throw(env)
}

#[napi(catch_unwind)]
pub fn visit_load(env: &Env, data: Text<'_>) -> Result<u32> {
    keep(env, Visit::load(data.as_ref()).or_throw(env)?, data.as_ref().len())
}
