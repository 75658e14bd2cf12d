//! Responses and clients' errors, as C describes them.

use crawlrules_core::{ClientError, Error, Response};

use crate::boundary::*;
use crate::results::{CRAWLRULES_ERROR_ARGUMENT, Refusal};
use crate::text::crawlrules_str;

/// A client's error: a code with its domain or, with domain 0, a name such as "timeout" or "private_address".
#[repr(C)]
pub struct crawlrules_error {
    /// CRAWLRULES_ERROR_DOMAIN_CURL and so on, or 0.
    pub domain: u32,
    pub code: i32,
    pub name: crawlrules_str,
}

impl crawlrules_error {
    pub(crate) unsafe fn read(&self) -> Attempt<ClientError> {
        Ok(match optional(self.domain)? {
            Some(domain) => ClientError::from_code(domain, self.code.into())?,
            None => ClientError::from_name(utf8(self.name.data, self.name.len)?)?,
        })
    }
}

/// One header, as the bytes that arrived.
#[repr(C)]
pub struct crawlrules_header {
    pub name: crawlrules_str,
    pub value: crawlrules_str,
}

/// An HTTP response. Zero it, then fill in what there is.
#[repr(C)]
pub struct crawlrules_response {
    pub status: i32,
    pub headers: *const crawlrules_header,
    pub header_count: usize,
    /// Tells an empty body from one that was not read.
    pub body_was_read: bool,
    /// Decompressed. A cut at the step's max_bytes is no error.
    pub body: *const u8,
    pub body_len: usize,
    /// Optional: whatever ended the body early. It makes a 2xx a network error, and leaves any other
    /// status standing. If the headers were cut, there is no response: report the error alone.
    pub error: *const crawlrules_error,
    pub reserved: [u64; 4],
}

impl crawlrules_response {
    #[inline]
    pub(crate) unsafe fn with<T>(&self, work: impl FnOnce(&Response<'_>) -> Result<T, Error>) -> Attempt<T> {
        if self.reserved != [0; 4] {
            return Err(Refusal(CRAWLRULES_ERROR_ARGUMENT));
        }
        let pair = |crawlrules_header { name, value }: &crawlrules_header| {
            Ok((bytes(name.data, name.len)?, array(value.data.cast(), value.len)?))
        };
        let headers =
            array(self.headers, self.header_count)?.iter().map(pair).collect::<Attempt<Vec<_>>>()?;
        let body =
            (self.body_was_read || self.body_len > 0).then(|| array(self.body, self.body_len)).transpose()?;
        let error = self.error.as_ref().map(|error| error.read()).transpose()?;
        let mut response = Response::new(self.status.into()).with_headers(&headers).with_error(error);
        response.body = body;
        Ok(work(&response)?)
    }
}
