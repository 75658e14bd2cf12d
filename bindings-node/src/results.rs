//! Core results as JavaScript values.

use crawlrules_core::{Details, Directives, Error, Hop, Time, Verdict};
use napi::Env;
use napi::bindgen_prelude::Either;

use crate::arguments::{Class, throw};

pub trait OrThrow<T> {
    fn or_throw(self, env: &Env) -> napi::Result<T>;
}

impl<T> OrThrow<T> for Result<T, Error> {
    #[inline]
    fn or_throw(self, env: &Env) -> napi::Result<T> {
        self.map_err(|error| throw_core(env, &error, ""))
    }
}

#[cold]
pub fn throw_core(env: &Env, error: &Error, place: &str) -> napi::Error {
    let (class, code) = match error {
        Error::NoStatus | Error::BadStatus(_) | Error::UrlTooLong(_) => (Class::Range, "ERR_OUT_OF_RANGE"),
        Error::MissingScheme(_) | Error::BadUrl { .. } => (Class::Type, "ERR_INVALID_URL"),
        Error::UnknownError(_) | Error::NotTheSite(_) => (Class::Type, "ERR_NOT_THE_SITE"),
        Error::OutOfOrder(_) => (Class::Plain, "ERR_INVALID_STATE"),
        _ => (Class::Type, "ERR_INVALID_ARG_VALUE"),
    };
    throw(env.raw(), class, code, &format!("{place}{error}"))
}

pub fn millis(time: Option<Time>) -> Option<f64> {
    time.map(|time| time.millis() as f64)
}

/// A verdict's code, which JavaScript looks up; or the code, a space and the evidence, if that is all; or the
/// code, `>` and the target, if that is all; or `[code, details]` as JSON. No verdict is 0.
pub type Packed = Either<u32, String>;

#[inline]
pub fn pack(verdict: Option<&Verdict>) -> Packed {
    let Some(verdict) = verdict.filter(|verdict| verdict.has_details()) else {
        return Either::A(verdict.map_or(0, Verdict::code));
    };
    let (code, details) = (verdict.code(), verdict.details());
    let Details { evidence, target, canonical_url, directives, size_limited } = details;
    let is_simple = canonical_url.is_none() && *directives == Directives::default() && !size_limited;
    Either::B(match (evidence, target) {
        (Some(evidence), None) if is_simple => format!("{code} {evidence}"),
        (None, Some(target)) if is_simple => format!("{code}>{target}"),
        _ => to_json(&(code, details)),
    })
}

pub fn hops_json(hops: &[Hop]) -> String {
    to_json(&Vec::from_iter(
        hops.iter()
            .map(|hop| (hop.url.as_str(), hop.target.as_str(), (hop.verdict.code(), hop.verdict.details()))),
    ))
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}
