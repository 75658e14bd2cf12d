//! JavaScript arguments as the core takes them.

use std::ffi::CString;

use crawlrules_core::{ClientError, ErrorDomain, ErrorLink, Named, Response, Time};
use napi::bindgen_prelude::*;
use napi::sys;
use serde::Deserialize;

use crate::results::OrThrow;
use crate::text::Text;

/// A number. Anything else is a `TypeError`.
pub struct Number(pub f64);

impl FromNapiValue for Number {
    #[inline(always)]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut number = 0.0;
        // SAFETY: Node-API checks the value's type.
        if unsafe { sys::napi_get_value_double(env, value, &mut number) } != sys::Status::napi_ok {
            return Err(throw(env, Class::Type, "ERR_INVALID_ARG_TYPE", "expected a number"));
        }
        Ok(Self(number))
    }
}

impl Number {
    #[inline]
    pub fn time(&self, env: &Env) -> Result<Time> {
        Time::from_millis(self.0).or_throw(env)
    }

    /// Node-API's own conversion would take 200.5, and NaN, for whole numbers.
    #[inline]
    pub fn whole(&self, env: &Env) -> Result<i64> {
        let whole = self.0 as i64;
        if whole as f64 != self.0 {
            let message = format!("expected a whole number, not {}", self.0);
            return Err(throw(env.raw(), Class::Range, "ERR_OUT_OF_RANGE", &message));
        }
        Ok(whole)
    }
}

pub enum Class {
    Plain,
    Type,
    Range,
}

/// Throws in JavaScript, and gives the error that tells napi-rs so.
#[cold]
pub(crate) fn throw(env: sys::napi_env, class: Class, code: &str, message: &str) -> Error {
    let [code, message] =
        [code, message].map(|text| CString::new(text.replace('\0', "")).unwrap_or_default());
    let throw = match class {
        Class::Plain => sys::napi_throw_error,
        Class::Type => sys::napi_throw_type_error,
        Class::Range => sys::napi_throw_range_error,
    };
    // SAFETY: the environment is the current call's, and both strings outlive the call.
    unsafe { throw(env, code.as_ptr(), message.as_ptr()) };
    Error::from_status(Status::PendingException)
}

pub fn named<T: Named>(env: &Env, name: Option<Text<'_>>) -> Result<Option<T>> {
    name.map(|name| T::from_name(name.as_str(env)?).or_throw(env)).transpose()
}

pub fn from_json<'a, T: Deserialize<'a>>(env: &Env, json: &'a Text<'_>) -> Result<T> {
    serde_json::from_slice(json.as_ref())
        .map_err(|error| throw(env.raw(), Class::Type, "ERR_INVALID_ARG_VALUE", &error.to_string()))
}

/// A client's error, as `describeError` in `lib/arguments.ts` gives it.
pub fn client_error(env: &Env, described: &Text<'_>) -> Result<ClientError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Described {
        Code(ErrorDomain, i64),
        Chain(Vec<ErrorLink>),
    }
    if let Some(name) = described.as_str(env)?.strip_prefix('=') {
        return ClientError::from_name(name).or_throw(env);
    }
    match from_json(env, described)? {
        Described::Code(domain, code) => ClientError::from_code(domain, code),
        Described::Chain(links) => ClientError::from_chain(&links),
    }
    .or_throw(env)
}

/// Runs `work` on the arguments of a `respond` call. The headers are names and values in turn.
#[inline]
pub fn with_response<T>(
    env: &Env,
    status: Number,
    headers: Option<Vec<Text<'_>>>,
    body: Option<Text<'_>>,
    error: Option<Text<'_>>,
    work: impl FnOnce(&Response<'_>) -> std::result::Result<T, crawlrules_core::Error>,
) -> Result<T> {
    let parts: Vec<_> = headers.iter().flatten().map(Text::as_header).collect();
    let headers: Vec<_> = parts.as_chunks().0.iter().map(|[name, value]| (&**name, &**value)).collect();
    let response = Response {
        status: status.whole(env)?,
        headers: &headers,
        body: body.as_ref().map(Text::as_ref),
        body_is_text: body.as_ref().is_some_and(|body| body.was_string),
        error: error.map(|error| client_error(env, &error)).transpose()?,
    };
    work(&response).or_throw(env)
}
