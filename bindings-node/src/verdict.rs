//! Verdicts, and the functions that give one.

use crawlrules_core as core;
use crawlrules_core::{Agent, HttpUrl, Verdict};
use napi::{Env, Result};
use napi_derive::napi;
use serde_json::json;

use crate::arguments::{Number, client_error, with_response};
use crate::results::{OrThrow, Packed, pack};
use crate::text::Text;

#[napi(catch_unwind)]
pub fn constants() -> String {
    let constants = json!({
        "version": core::VERSION,
        "userAgent": core::USER_AGENT,
        "maxWait": core::limits::DEFAULT_MAX_WAIT_SECONDS * 1000.0,
        "timeout": core::limits::DEFAULT_TIMEOUT_SECONDS * 1000.0,
        "errorLinks": core::limits::ERROR_LINKS,
    });
    constants.to_string()
}

/// Does nothing, so that benchmarks can time a bare call.
#[napi(catch_unwind)]
pub fn empty_call() {}

#[napi(catch_unwind)]
pub fn describe_verdict(env: &Env, code: u32) -> Result<String> {
    let verdict = Verdict::from_code(code).or_throw(env)?;
    let fields = json!({
        "outcome": verdict.outcome(),
        "index": verdict.index(),
        "crawlRate": verdict.crawl_rate(),
        "canonical": verdict.canonical(),
        "status": verdict.status(),
        "failure": verdict.failure(),
        "label": verdict.label(),
        "rule": verdict.rule(),
        "basis": verdict.basis(),
        "explanation": verdict.explanation(),
    });
    Ok(json!([fields, verdict.details()]).to_string())
}

#[napi(catch_unwind)]
pub fn classify(env: &Env, status: Number) -> Result<u32> {
    Ok(core::classify(status.whole(env)?).or_throw(env)?.code())
}

#[napi(catch_unwind)]
pub fn classify_error(env: &Env, error: Text<'_>) -> Result<u32> {
    Ok(client_error(env, &error)?.verdict().code())
}

#[napi(catch_unwind)]
pub fn classify_response(
    env: &Env,
    now: Number,
    url: Text<'_>,
    agent: Text<'_>,
    status: Number,
    headers: Option<Vec<Text<'_>>>,
    body: Option<Text<'_>>,
) -> Result<Packed> {
    let (now, agent) = (now.time(env)?, agent.as_str(env)?);
    with_response(env, status, headers, body, None, |response| {
        Ok(pack(Some(&core::classify_response(now, &HttpUrl::parse(url)?, response, &Agent::new(agent)?)?)))
    })
}
