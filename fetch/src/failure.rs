//! From reqwest's errors to the core's kinds of failure.

use std::error::Error;
use std::io::{self, ErrorKind};

use crawlrules_core::{ClientError, ErrorDomain, Failure};

use super::resolver::PrivateAddress;

type Link<'a> = &'a (dyn Error + 'static);

/// The error and its causes. `io::Error::source` skips the error that it wraps.
fn links(error: &reqwest::Error) -> impl Iterator<Item = Link<'_>> {
    std::iter::successors(Some(error as Link<'_>), |&link| match link.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as Link<'_>),
        None => link.source(),
    })
}

/// What the error says about the site, or a message if the fault is on our side.
pub fn classify(error: &reqwest::Error) -> Result<ClientError, String> {
    let not_the_site = || {
        let cause = links(error).last().map(ToString::to_string).unwrap_or_default();
        format!("a fault on this machine, not the site's: {cause}")
    };
    if error.is_builder() {
        return Err(not_the_site());
    }
    if links(error).any(|link| link.is::<PrivateAddress>()) {
        return Ok(ClientError::PrivateAddress);
    }
    let system_errors = || links(error).filter_map(|link| link.downcast_ref::<io::Error>());
    if let Some(code) = system_errors().find_map(io::Error::raw_os_error) {
        return ClientError::from_code(ErrorDomain::Errno, code.into()).map_err(|_| not_the_site());
    }
    let tls = links(error).find_map(|link| link.downcast_ref::<rustls::Error>());
    let http = links(error).find_map(|link| link.downcast_ref::<hyper::Error>());
    let is_cut = system_errors().any(|error| error.kind() == ErrorKind::UnexpectedEof);
    Ok(ClientError::Failure(match (tls, http) {
        _ if error.is_dns() => Failure::Dns,
        _ if error.is_timeout() => Failure::Timeout,
        (Some(rustls::Error::InvalidCertificate(_)), _) => Failure::Certificate,
        (Some(_), _) => Failure::Tls,
        // With no system error, only the handshake can have failed.
        _ if error.is_connect() => Failure::Tls,
        (_, Some(http)) if http.is_incomplete_message() => Failure::EmptyReply,
        (_, Some(http)) if http.is_canceled() => Failure::Reset,
        (_, Some(_)) if is_cut && error.is_request() => Failure::EmptyReply,
        (_, Some(_)) if is_cut => Failure::Truncated,
        (_, Some(_)) => Failure::Protocol,
        _ if error.is_decode() => Failure::Decoding,
        _ => Failure::Other,
    }))
}
