//! Refusals, thrown with the classes and codes that Node's own have.

use crawlrules_core::Error;
use napi::{Env, Status};

pub trait OrThrow<T> {
    fn or_throw(self, env: &Env) -> napi::Result<T>;
}

impl<T> OrThrow<T> for Result<T, Error> {
    #[inline]
    fn or_throw(self, env: &Env) -> napi::Result<T> {
        self.map_err(|error| {
            let code = match error {
                Error::NoStatus | Error::BadStatus(_) | Error::UrlTooLong(_) => "ERR_OUT_OF_RANGE",
                Error::MissingScheme(_) | Error::BadUrl { .. } => "ERR_INVALID_URL",
                Error::UnknownError(_) | Error::NotTheSite(_) => "ERR_NOT_THE_SITE",
                Error::OutOfOrder(_) => "ERR_INVALID_STATE",
                _ => "ERR_INVALID_ARG_VALUE",
            };
            throw(env, code, &error.to_string())
        })
    }
}

/// Throws in JavaScript, and gives the error that tells napi-rs so.
#[cold]
pub fn throw(env: &Env, code: &str, message: &str) -> napi::Error {
    let message = message.replace('\0', "");
    let thrown = match code {
        "ERR_INVALID_STATE" => env.throw_error(&message, Some(code)),
        "ERR_OUT_OF_RANGE" => env.throw_range_error(&message, Some(code)),
        _ => env.throw_type_error(&message, Some(code)),
    };
    thrown.err().unwrap_or_else(|| napi::Error::from_status(Status::PendingException))
}

pub fn wrong_type(env: &Env, wanted: &str) -> napi::Error {
    throw(env, "ERR_INVALID_ARG_TYPE", &format!("expected {wanted}"))
}
