//! robots.txt: compiled files, lint and diff.

use std::cell::RefCell;

use crawlrules_core as core;
use crawlrules_core::{Agent, Explanation, Extras, Named, Profile, Robots, limits};
use napi::bindgen_prelude::{Buffer, Either};
use napi::{Env, JsString, JsValue, Result, sys};
use napi_derive::napi;
use serde_json::json;

use crate::arguments::{from_json, named};
use crate::handles::{Held, keep};
use crate::results::{OrThrow, throw_core, to_json};
use crate::text::{Text, Unread};

thread_local! {
    static SNAPSHOT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// A place for the newest file. `lib/compiled.ts` says why.
#[napi(catch_unwind)]
pub fn robots_slot(env: &Env) -> Result<u32> {
    keep(env, Robots::new("", "*", None).or_throw(env)?, 0)
}

/// Puts the file in `slot` and gives its snapshot, or gives a handle if it is too large for that.
#[inline]
pub fn compile(
    env: &Env,
    slot: Held<Robots>,
    body: Unread,
    agent: Unread,
    profile: Option<Unread>,
    verbatim: bool,
) -> Result<Either<u32, sys::napi_value>> {
    let profile =
        profile.map(|name| name.with_str(|name| Profile::from_name(name).or_throw(env))).transpose()?;
    let compile = |body: &[u8], agent: &str| {
        if verbatim { Robots::verbatim(body, agent, profile) } else { Robots::new(body, agent, profile) }
    };
    let (robots, size) =
        body.with_body(|body| Ok((agent.with_str(|agent| compile(body, agent).or_throw(env))?, body.len())))?;
    SNAPSHOT.with_borrow_mut(|scratch| match robots.snapshot(scratch) {
        Some(snapshot) => {
            let snapshot = env.create_string_latin1(snapshot)?.raw();
            slot.replace(robots);
            Ok(Either::B(snapshot))
        }
        None => keep(env, robots, size.min(limits::ROBOTS_BYTES)).map(Either::A),
    })
}

#[napi(catch_unwind)]
pub fn robots_restore(env: &Env, snapshot: JsString<'_>) -> Result<u32> {
    let snapshot = snapshot.into_latin1()?;
    let robots =
        Robots::from_snapshot(snapshot.as_slice()).ok_or_else(|| napi::Error::from_reason("no snapshot"))?;
    keep(env, robots, snapshot.len())
}

#[inline]
pub fn allowed(env: &Env, robots: Held<Robots>, url: Unread) -> Result<bool> {
    url.with(|url| robots.borrow().allowed(url).or_throw(env))
}

/// One byte for each line of `urls`, or nothing if there are not `count` lines.
#[napi(catch_unwind)]
pub fn robots_allowed_lines(robots: Held<Robots>, urls: Text<'_>, count: u32) -> Option<String> {
    let robots = robots.borrow();
    let urls = urls.as_ref();
    let mut answers = String::with_capacity(count as usize);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', urls).chain([urls.len()]) {
        match robots.allowed(&urls[start..end]) {
            Ok(allowed) => answers.push(if allowed { '1' } else { '0' }),
            Err(_) => return None,
        }
        start = end + 1;
    }
    (answers.len() == count as usize).then_some(answers)
}

#[napi(catch_unwind)]
pub fn robots_allowed_at(env: &Env, robots: Held<Robots>, url: Text<'_>, position: u32) -> Result<bool> {
    let robots = robots.borrow();
    robots.allowed(url.as_ref()).map_err(|error| throw_core(env, &error, &format!("urls[{position}]: ")))
}

/// `1` or `0` and the reason. If a rule decided, a line feed, its line, a space and the rule follow.
#[inline]
pub fn explain(env: &Env, robots: Held<Robots>, url: Unread) -> Result<String> {
    let Explanation { allowed, line, rule, reason } =
        url.with(|url| robots.borrow().explain(url).or_throw(env))?;
    let answer = if allowed { "1" } else { "0" };
    Ok(match line.zip(rule) {
        Some((line, rule)) => [answer, reason, "\n", &line.to_string(), " ", &rule].concat(),
        None => [answer, reason].concat(),
    })
}

#[napi(catch_unwind)]
pub fn robots_line(env: &Env, robots: Held<Robots>, url: Text<'_>) -> Result<u32> {
    let robots = robots.borrow();
    Ok(robots.check(url.as_ref()).or_throw(env)?.1.unwrap_or(0))
}

#[napi(catch_unwind)]
pub fn robots_facts(robots: Held<Robots>) -> String {
    let robots = robots.borrow();
    let sitemaps: Vec<_> = robots.sitemaps().collect();
    json!({"sitemaps": sitemaps, "crawlDelay": robots.crawl_delay(), "profile": robots.profile(), "ruleCount": robots.rule_count()}).to_string()
}

#[napi(catch_unwind)]
pub fn robots_save(robots: Held<Robots>) -> Buffer {
    let robots = robots.borrow();
    robots.save().into()
}

#[napi(catch_unwind)]
pub fn robots_load(env: &Env, data: Text<'_>) -> Result<u32> {
    keep(env, Robots::load(data.as_ref()).or_throw(env)?, data.as_ref().len())
}

#[napi(catch_unwind)]
pub fn lint(body: Text<'_>) -> String {
    to_json(&core::lint(body.as_ref()))
}

#[napi(catch_unwind)]
pub fn diff(
    env: &Env,
    old: Text<'_>,
    new: Text<'_>,
    urls_and_agents: Text<'_>,
    profile: Option<Text<'_>>,
) -> Result<String> {
    let (urls, agents): (Vec<String>, Vec<String>) = from_json(env, &urls_and_agents)?;
    Ok(to_json(&core::diff(old.as_ref(), new.as_ref(), &urls, &agents, named(env, profile)?).or_throw(env)?))
}

#[napi(catch_unwind)]
pub fn extras(env: &Env, body: Text<'_>, agent: Text<'_>) -> Result<String> {
    Ok(to_json(&Extras::read(body.as_ref(), &Agent::new(agent.as_str(env)?).or_throw(env)?, None)))
}
