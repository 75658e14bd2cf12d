//! What came back from a fetch, and the headers that rules read.

use alloc::borrow::Cow;

use super::dates::parse_date;
use crate::time::{DAY, Millis, SECOND};
use crate::{ClientError, Error, Failure, Rule, Time, Verdict, classify};

/// The longest `Retry-After` that is honoured (inferred).
pub(crate) const LONGEST_RETRY_AFTER: Millis = DAY;

/// A header's name and value, as bytes.
pub type Header<'a> = (&'a [u8], &'a [u8]);

/// An HTTP response, whole or in part.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Response<'a> {
    /// The status code.
    pub status: i64,
    /// The headers, in order, with repeats.
    pub headers: &'a [Header<'a>],
    /// The decompressed body, or `None` if it was not read. A cut at `max_bytes` is no error.
    pub body: Option<&'a [u8]>,
    /// Whether the client has already turned the body into text, so that it is UTF-8 whatever it declares.
    pub body_is_text: bool,
    /// The error that ended the body early, if one did. It counts only on a 2xx.
    pub error: Option<ClientError>,
}

/// The bytes behind a header that a client gave as text: Latin-1, unless only UTF-8 can hold it.
pub fn header_bytes(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return Cow::Borrowed(text.as_bytes());
    }
    let latin1 = text.chars().map(|character| u8::try_from(character).ok()).collect::<Option<_>>();
    latin1.map_or(Cow::Borrowed(text.as_bytes()), Cow::Owned)
}

impl<'a> Response<'a> {
    /// A response with no headers, whose body was not read.
    pub fn new(status: i64) -> Self {
        Self { status, headers: &[], body: None, body_is_text: false, error: None }
    }

    /// The same with headers.
    pub fn with_headers(self, headers: &'a [Header<'a>]) -> Self {
        Self { headers, ..self }
    }

    /// The same with a body.
    pub fn with_body(self, body: &'a [u8]) -> Self {
        Self { body: Some(body), ..self }
    }

    /// The same with the error, if any, that ended the body early.
    pub fn with_error(self, error: Option<ClientError>) -> Self {
        Self { error, ..self }
    }

    /// The verdict on the status, or on the failure that outranks it.
    pub(crate) fn transport_verdict(&self) -> Result<Verdict, Error> {
        let verdict = classify(self.status)?;
        // RFC 9110 §15.5.8. Taken as the site's 4xx, it would mean that there are no rules.
        if self.status == 407 && self.first("proxy-authenticate").is_some() {
            return Err(Error::NotTheSite("status 407, from a proxy that wants a password".into()));
        }
        Ok(self.error.filter(|error| error.outranks(self.status)).map_or(verdict, ClientError::verdict))
    }

    /// The same for a page. Google waits a while for the body of a 201 or 202, then takes what has come.
    pub(crate) fn page_verdict(&self) -> Result<Verdict, Error> {
        match classify(self.status)? {
            verdict if verdict.rule() == Rule::Accepted && self.error == Some(Failure::Timeout.into()) => {
                Ok(verdict)
            }
            _ => self.transport_verdict(),
        }
    }

    pub(crate) fn all(&self, name: &'static str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let named = move |(found, _): &&Header<'a>| found.eq_ignore_ascii_case(name.as_bytes());
        self.headers.iter().filter(named).map(|(_, value)| value.trim_ascii())
    }

    pub(crate) fn first(&self, name: &'static str) -> Option<&'a [u8]> {
        self.all(name).next()
    }

    /// `Cache-Control: max-age`.
    pub(crate) fn max_age(&self) -> Option<Millis> {
        self.all("cache-control").flat_map(|value| value.split(|&byte| byte == b',')).find_map(|directive| {
            let (name, value) = str::from_utf8(directive).ok()?.split_once('=')?;
            name.trim().eq_ignore_ascii_case("max-age").then(|| seconds(value.trim().trim_matches('"')))?
        })
    }

    /// When a 429 or 503 says to come back.
    pub(crate) fn retry_after(&self, now: Time) -> Option<Time> {
        let value = self.first("retry-after").filter(|_| matches!(self.status, 429 | 503))?;
        let value = str::from_utf8(value).ok()?;
        let delay = seconds(value).or_else(|| Some(parse_date(value)?.since(now)))?;
        Some(now.plus(delay.min(LONGEST_RETRY_AFTER)))
    }
}

/// RFC 9111 §1.2.2: digits only, and an overflow saturates.
fn seconds(digits: &str) -> Option<Millis> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(Millis::MAX).saturating_mul(SECOND))
}

pub(crate) fn is_media_type(content_type: &[u8], wanted: &str) -> bool {
    let essence = content_type.split(|byte| b";,".contains(byte)).next().unwrap_or(content_type);
    essence.trim_ascii().eq_ignore_ascii_case(wanted.as_bytes())
}
