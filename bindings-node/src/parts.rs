//! The parts of a visit alone.

use crawlrules_core as core;
use crawlrules_core::{Agent, FetchKind, History, HttpUrl, Named, RedirectChain, RobotsCache};
use napi::bindgen_prelude::Buffer;
use napi::{Env, Result};
use napi_derive::napi;
use serde_json::json;

use crate::arguments::{Number, client_error, from_json, named, with_response};
use crate::handles::{Held, keep};
use crate::results::{OrThrow, Packed, hops_json, pack, to_json};
use crate::text::Text;

#[napi(catch_unwind)]
pub fn robots_url(env: &Env, url: Text<'_>) -> Result<String> {
    core::robots_url(url).or_throw(env)
}

#[napi(catch_unwind)]
pub fn crawler_name(env: &Env, agent: Text<'_>) -> Result<String> {
    Agent::new(agent.as_str(env)?).map(|agent| agent.name().into()).or_throw(env)
}

#[napi(catch_unwind)]
pub fn size_limit(env: &Env, agent: Text<'_>, content_type: Option<Text<'_>>) -> Result<u32> {
    Ok(Agent::new(agent.as_str(env)?).or_throw(env)?.size_limit(content_type.as_ref().map(Text::as_ref))
        as u32)
}

#[napi(catch_unwind)]
pub fn is_public_address(env: &Env, address: Text<'_>) -> Result<bool> {
    core::parse_address(address.as_str(env)?).map(core::is_public_address).or_throw(env)
}

#[napi(catch_unwind)]
pub fn may_send_header(env: &Env, name: Text<'_>, kind: Text<'_>, send_credentials: bool) -> Result<bool> {
    let kind = FetchKind::from_name(kind.as_str(env)?).or_throw(env)?;
    Ok(core::may_send_header(name, kind, send_credentials))
}

#[napi(catch_unwind)]
pub fn chain_new(env: &Env, url: Text<'_>, kind: Option<Text<'_>>, private: bool) -> Result<u32> {
    let chain =
        RedirectChain::new(HttpUrl::parse(url).or_throw(env)?, named(env, kind)?.unwrap_or(FetchKind::Page));
    keep(env, chain.starting_private(private), 0)
}

#[napi(catch_unwind)]
pub fn chain_follow(
    env: &Env,
    chain: Held<RedirectChain>,
    status: Number,
    location: Option<Text<'_>>,
) -> Result<Packed> {
    let mut chain = chain.borrow_mut();
    let location = location.as_ref().map(Text::as_header);
    Ok(pack(Some(&chain.follow(status.whole(env)?, location.as_deref()).or_throw(env)?)))
}

#[napi(catch_unwind)]
pub fn chain_url(chain: Held<RedirectChain>) -> String {
    let chain = chain.borrow();
    chain.url().to_string()
}

#[napi(catch_unwind)]
pub fn chain_facts(chain: Held<RedirectChain>) -> String {
    let chain = chain.borrow();
    json!({"canonical": chain.canonical(), "publicOnly": chain.public_only(), "sendCredentials": chain.send_credentials()}).to_string()
}

#[napi(catch_unwind)]
pub fn chain_hops(chain: Held<RedirectChain>) -> String {
    let chain = chain.borrow();
    hops_json(chain.hops())
}

#[napi(catch_unwind)]
pub fn chain_save(chain: Held<RedirectChain>) -> Buffer {
    let chain = chain.borrow();
    chain.save().into()
}

#[napi(catch_unwind)]
pub fn chain_load(env: &Env, data: Text<'_>) -> Result<u32> {
    keep(env, RedirectChain::load(data.as_ref()).or_throw(env)?, data.as_ref().len())
}

#[napi(catch_unwind)]
pub fn cache_new(env: &Env, agent: Text<'_>, profile: Option<Text<'_>>) -> Result<u32> {
    keep(env, RobotsCache::new(agent.as_str(env)?, named(env, profile)?).or_throw(env)?, 0)
}

#[napi(catch_unwind)]
pub fn cache_is_due(env: &Env, cache: Held<RobotsCache>, now: Number) -> Result<bool> {
    let mut cache = cache.borrow_mut();
    Ok(cache.is_due(now.time(env)?))
}

#[napi(catch_unwind)]
pub fn cache_respond(
    env: &Env,
    cache: Held<RobotsCache>,
    now: Number,
    status: Number,
    headers: Option<Vec<Text<'_>>>,
    body: Option<Text<'_>>,
    error: Option<Text<'_>>,
) -> Result<()> {
    let mut cache = cache.borrow_mut();
    let now = now.time(env)?;
    with_response(env, status, headers, body, error, |response| cache.respond(now, response))
}

#[napi(catch_unwind)]
pub fn cache_fail(env: &Env, cache: Held<RobotsCache>, now: Number, error: Text<'_>) -> Result<()> {
    let mut cache = cache.borrow_mut();
    cache.fail(now.time(env)?, client_error(env, &error)?).or_throw(env)
}

#[napi(catch_unwind)]
pub fn cache_record_page(env: &Env, cache: Held<RobotsCache>, now: Number, verdict: Text<'_>) -> Result<()> {
    let mut cache = cache.borrow_mut();
    cache.record_page(now.time(env)?, &from_json(env, &verdict)?);
    Ok(())
}

#[napi(catch_unwind)]
pub fn cache_check(env: &Env, cache: Held<RobotsCache>, now: Number, url: Text<'_>) -> Result<Packed> {
    let cache = cache.borrow();
    Ok(pack(cache.check(now.time(env)?, url).or_throw(env)?.as_ref()))
}

#[napi(catch_unwind)]
pub fn cache_phase(env: &Env, cache: Held<RobotsCache>, now: Number) -> Result<&'static str> {
    let cache = cache.borrow();
    Ok(cache.phase(now.time(env)?).name())
}

#[napi(catch_unwind)]
pub fn cache_robots(env: &Env, cache: Held<RobotsCache>, now: Number) -> Result<Option<u32>> {
    let cache = cache.borrow();
    cache
        .robots(now.time(env)?)
        .map(|robots| keep(env, (*robots).clone(), robots.rule_count() * 64))
        .transpose()
}

#[napi(catch_unwind)]
pub fn cache_facts(cache: Held<RobotsCache>) -> String {
    let cache = cache.borrow();
    json!({"dueAt": cache.due_at(), "outageSince": cache.outage_since()}).to_string()
}

#[napi(catch_unwind)]
pub fn cache_save(cache: Held<RobotsCache>) -> Buffer {
    let cache = cache.borrow();
    cache.save().into()
}

#[napi(catch_unwind)]
pub fn cache_load(env: &Env, data: Text<'_>) -> Result<u32> {
    keep(env, RobotsCache::load(data.as_ref()).or_throw(env)?, data.as_ref().len())
}

#[napi(catch_unwind)]
pub fn history_new(env: &Env, indexed: bool) -> Result<u32> {
    keep(env, History::new(indexed), 0)
}

#[napi(catch_unwind)]
pub fn history_record(
    env: &Env,
    history: Held<History>,
    time: Number,
    verdict: Text<'_>,
    target: Option<String>,
) -> Result<()> {
    let mut history = history.borrow_mut();
    let verdict: core::Verdict = from_json(env, &verdict)?;
    history.record(time.time(env)?, verdict.with_details(core::Details { target, ..Default::default() }));
    Ok(())
}

#[napi(catch_unwind)]
pub fn history_status(env: &Env, history: Held<History>, now: Option<Number>) -> Result<String> {
    let history = history.borrow();
    Ok(to_json(&history.status(now.map(|now| now.time(env)).transpose()?)))
}

#[napi(catch_unwind)]
pub fn history_save(history: Held<History>) -> Buffer {
    let history = history.borrow();
    history.save().into()
}

#[napi(catch_unwind)]
pub fn history_load(env: &Env, data: Text<'_>) -> Result<u32> {
    keep(env, History::load(data.as_ref()).or_throw(env)?, data.as_ref().len())
}
