//! The parts of a visit alone.

use crawlrules_core as core;
use crawlrules_core::bindings::parse_address;
use crawlrules_core::{
    Agent, Canonical, FetchKind, History, HttpUrl, Phase, Profile, RedirectChain, Robots, RobotsCache,
    UrlState,
};
use napi::bindgen_prelude::Buffer;
use napi::{Env, Result};
use napi_derive::napi;

use crate::errors::OrThrow;
use crate::handles::Handle;
use crate::response::{DescribedError, Received};
use crate::robots;
use crate::text::Text;
use crate::values::{Millis, Name, Whole, millis};
use crate::verdict::{Hop, Verdict, VerdictParts};

#[napi(object, object_from_js = false)]
pub struct ChainFacts {
    pub url: String,
    pub canonical: Name<Canonical>,
    pub public_only: bool,
    pub send_credentials: bool,
}

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct CacheFacts {
    pub due_at: Option<f64>,
    pub outage_since: Option<f64>,
}

/// Where a URL stands in the index at one moment.
#[napi(object, object_from_js = false, use_nullable = true)]
pub struct UrlStatus {
    pub state: Name<UrlState>,
    pub since: Option<f64>,
    /// When errors drop it, or a temporary redirect becomes permanent, unless it is fixed first.
    pub fix_by: Option<f64>,
    /// Where it redirects.
    pub target: Option<String>,
}

#[napi(catch_unwind)]
pub fn robots_url(env: &Env, url: Text) -> Result<String> {
    core::robots_url(url).or_throw(env)
}

#[napi(catch_unwind)]
pub fn crawler_name(env: &Env, agent: Text) -> Result<String> {
    Ok(Agent::new(agent.as_str(env)?).or_throw(env)?.name().into())
}

#[napi(catch_unwind)]
pub fn size_limit(env: &Env, agent: Text, content_type: Option<Text>) -> Result<u32> {
    let agent = Agent::new(agent.as_str(env)?).or_throw(env)?;
    Ok(agent.size_limit(content_type.as_ref().map(Text::as_ref)) as u32)
}

#[napi(catch_unwind)]
pub fn is_public_address(env: &Env, address: Text) -> Result<bool> {
    parse_address(address.as_str(env)?).map(core::is_public_address).or_throw(env)
}

#[napi(catch_unwind)]
pub fn may_send_header(name: Text, kind: Name<FetchKind>, send_credentials: bool) -> bool {
    core::may_send_header(name, kind.0, send_credentials)
}

#[napi(catch_unwind)]
pub fn chain_new(
    env: &Env,
    url: Text,
    kind: Name<FetchKind>,
    is_private: bool,
) -> Result<Handle<RedirectChain>> {
    Ok(Handle::new(
        RedirectChain::new(HttpUrl::parse(url).or_throw(env)?, kind.0).starting_private(is_private),
        0,
    ))
}

#[napi(catch_unwind)]
pub fn chain_follow(
    env: &Env,
    chain: Handle<RedirectChain>,
    status: Whole,
    location: Option<Text>,
) -> Result<Verdict> {
    let location = location.as_ref().map(Text::as_header);
    Ok((&chain.borrow_mut().follow(status.0, location.as_deref()).or_throw(env)?).into())
}

#[napi(catch_unwind)]
pub fn chain_facts(chain: Handle<RedirectChain>) -> ChainFacts {
    let chain = chain.borrow();
    let (public_only, send_credentials) = (chain.public_only(), chain.send_credentials());
    ChainFacts {
        url: chain.url().to_string(),
        canonical: Name(chain.canonical()),
        public_only,
        send_credentials,
    }
}

#[napi(catch_unwind)]
pub fn chain_hops(chain: Handle<RedirectChain>) -> Vec<Hop> {
    chain.borrow().hops().iter().map(Into::into).collect()
}

#[napi(catch_unwind)]
pub fn chain_save(chain: Handle<RedirectChain>) -> Buffer {
    chain.borrow().save().into()
}

#[napi(catch_unwind)]
pub fn chain_load(env: &Env, data: Text) -> Result<Handle<RedirectChain>> {
    Ok(Handle::new(RedirectChain::load(data.as_ref()).or_throw(env)?, data.as_ref().len()))
}

#[napi(catch_unwind)]
pub fn cache_new(env: &Env, agent: Text, profile: Option<Name<Profile>>) -> Result<Handle<RobotsCache>> {
    Ok(Handle::new(RobotsCache::new(agent.as_str(env)?, profile.map(|profile| profile.0)).or_throw(env)?, 0))
}

#[napi(catch_unwind)]
pub fn cache_is_due(cache: Handle<RobotsCache>, now: Millis) -> bool {
    cache.borrow_mut().is_due(now.0)
}

#[napi(catch_unwind)]
pub fn cache_respond(env: &Env, cache: Handle<RobotsCache>, now: Millis, response: Received) -> Result<()> {
    response.with(env, |response| cache.borrow_mut().respond(now.0, response))
}

#[napi(catch_unwind)]
pub fn cache_fail(env: &Env, cache: Handle<RobotsCache>, now: Millis, error: DescribedError) -> Result<()> {
    cache.borrow_mut().fail(now.0, error.read(env)?).or_throw(env)
}

#[napi(catch_unwind)]
pub fn cache_record_page(
    env: &Env,
    cache: Handle<RobotsCache>,
    now: Millis,
    verdict: VerdictParts,
) -> Result<()> {
    verdict.read(env).map(|verdict| cache.borrow_mut().record_page(now.0, &verdict))
}

#[napi(catch_unwind)]
pub fn cache_check(env: &Env, cache: Handle<RobotsCache>, now: Millis, url: Text) -> Result<Option<Verdict>> {
    Ok(cache.borrow().check(now.0, url).or_throw(env)?.as_ref().map(Into::into))
}

#[napi(catch_unwind)]
pub fn cache_phase(cache: Handle<RobotsCache>, now: Millis) -> Name<Phase> {
    Name(cache.borrow().phase(now.0))
}

#[napi(catch_unwind)]
pub fn cache_robots(cache: Handle<RobotsCache>, now: Millis) -> Option<Handle<Robots>> {
    cache.borrow().robots(now.0).map(|robots| robots::keep((*robots).clone()))
}

#[napi(catch_unwind)]
pub fn cache_facts(cache: Handle<RobotsCache>) -> CacheFacts {
    let cache = cache.borrow();
    CacheFacts { due_at: millis(cache.due_at()), outage_since: millis(cache.outage_since()) }
}

#[napi(catch_unwind)]
pub fn cache_save(cache: Handle<RobotsCache>) -> Buffer {
    cache.borrow().save().into()
}

#[napi(catch_unwind)]
pub fn cache_load(env: &Env, data: Text) -> Result<Handle<RobotsCache>> {
    Ok(Handle::new(RobotsCache::load(data.as_ref()).or_throw(env)?, data.as_ref().len()))
}

#[napi(catch_unwind)]
pub fn history_new(indexed: bool) -> Handle<History> {
    Handle::new(History::new(indexed), 0)
}

#[napi(catch_unwind)]
pub fn history_record(
    env: &Env,
    history: Handle<History>,
    time: Millis,
    verdict: VerdictParts,
) -> Result<()> {
    verdict.read(env).map(|verdict| history.borrow_mut().record(time.0, verdict))
}

#[napi(catch_unwind)]
pub fn history_status(history: Handle<History>, now: Option<Millis>) -> UrlStatus {
    let core::UrlStatus { state, since, fix_by, target, .. } = history.borrow().status(now.map(|now| now.0));
    UrlStatus { state: Name(state), since: millis(since), fix_by: millis(fix_by), target }
}

#[napi(catch_unwind)]
pub fn history_save(history: Handle<History>) -> Buffer {
    history.borrow().save().into()
}

#[napi(catch_unwind)]
pub fn history_load(env: &Env, data: Text) -> Result<Handle<History>> {
    Ok(Handle::new(History::load(data.as_ref()).or_throw(env)?, data.as_ref().len()))
}
