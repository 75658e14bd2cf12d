//! Responses and clients' errors, as `lib/arguments.ts` describes them.

use crawlrules_core::bindings::ErrorLink;
use crawlrules_core::{ClientError, Error, ErrorDomain, Header, Response};
use napi::{Env, Result};
use napi_derive::napi;

use crate::errors::OrThrow;
use crate::text::Text;
use crate::values::{Name, Whole};

/// A name, a code with its domain, or an error and its causes.
#[napi(object, object_to_js = false)]
pub struct DescribedError {
    pub name: Option<Text>,
    pub code: Option<(Name<ErrorDomain>, Whole)>,
    pub chain: Option<Vec<Thrown>>,
}

#[napi(object, object_to_js = false)]
pub struct Thrown {
    pub name: String,
    pub code: Option<String>,
    pub message: String,
    pub status: Option<i64>,
}

impl DescribedError {
    pub fn read(self, env: &Env) -> Result<ClientError> {
        let link = |Thrown { name, code, message, status }| ErrorLink {
            classes: vec![name],
            code,
            message,
            status,
            ..ErrorLink::default()
        };
        match (self.name, self.code) {
            (Some(name), _) => ClientError::from_name(name.as_str(env)?),
            (_, Some((domain, code))) => ClientError::from_code(domain.0, code.0),
            _ => ClientError::from_chain(&Vec::from_iter(self.chain.into_iter().flatten().map(link))),
        }
        .or_throw(env)
    }
}

/// `flat` has names and values in turn.
pub fn with_headers<T>(flat: &[Text], work: impl FnOnce(&[Header<'_>]) -> T) -> T {
    let parts: Vec<_> = flat.iter().map(Text::as_header).collect();
    work(&Vec::from_iter(parts.as_chunks().0.iter().map(|[name, value]| (&**name, &**value))))
}

/// The status, the headers' names and values in turn, the body, and what ended it early.
#[napi(array, object_to_js = false, use_nullable = true)]
pub struct Received(pub Whole, pub Vec<Text>, pub Option<Text>, pub Option<DescribedError>);

impl Received {
    pub fn with<T>(
        self,
        env: &Env,
        work: impl FnOnce(&Response<'_>) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        let Self(status, headers, body, error) = self;
        let error = error.map(|error| error.read(env)).transpose()?;
        with_headers(&headers, |headers| {
            let mut response = Response::new(status.0).with_headers(headers).with_error(error);
            response.body = body.as_ref().map(Text::as_ref);
            response.body_is_text = body.as_ref().is_some_and(|body| body.was_string);
            work(&response).or_throw(env)
        })
    }
}
