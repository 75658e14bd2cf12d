//! Browsers' network errors, which Playwright and Puppeteer give only inside a message.

use super::ClientError::{BadLocation, TooManyRedirects};
use super::table::Meaning::{self, Definite, NotTheSite, Vague};
use super::table::{fits, is};
use crate::Failure::*;

/// From `net/base/net_error_list.h`, less `ERR_`. All the rest are the browser's own: no network, a proxy, a
/// policy, an abort, its cache or its files.
const CHROMIUM: &[(Meaning, &str)] = &[
    (NotTheSite, "SSL_CLIENT_AUTH_PRIVATE_KEY_ACCESS_DENIED SSL_CLIENT_AUTH_CERT_NO_PRIVATE_KEY"),
    (NotTheSite, "SSL_CLIENT_AUTH_CERT_BAD_FORMAT SSL_CLIENT_AUTH_SIGNATURE_FAILED"),
    (NotTheSite, "CERT_DATABASE_CHANGED CERT_VERIFIER_CHANGED CERT_KNOWN_INTERCEPTION_BLOCKED"),
    (is(Dns), "NAME_NOT_RESOLVED NAME_RESOLUTION_FAILED ICANN_NAME_COLLISION"),
    (is(Dns), "DNS_MALFORMED_RESPONSE DNS_SERVER_REQUIRES_TCP DNS_NO_MATCHING_SUPPORTED_ALPN"),
    (is(DnsTemporary), "DNS_SERVER_FAILED DNS_SERVER_FAILURE DNS_TIMED_OUT"),
    (is(Refused), "CONNECTION_REFUSED"),
    (is(Unreachable), "ADDRESS_UNREACHABLE ADDRESS_INVALID SOCKS_CONNECTION_HOST_UNREACHABLE"),
    (is(Timeout), "TIMED_OUT CONNECTION_TIMED_OUT HTTP2_PING_FAILED"),
    (is(Reset), "CONNECTION_RESET CONNECTION_ABORTED CONNECTION_CLOSED SOCKET_NOT_CONNECTED"),
    (is(EmptyReply), "EMPTY_RESPONSE"),
    (is(Truncated), "CONTENT_LENGTH_MISMATCH INCOMPLETE_CHUNKED_ENCODING RESPONSE_HEADERS_TRUNCATED"),
    (is(Decoding), "CONTENT_DECODING_* ZSTD_WINDOW_SIZE_TOO_BIG"),
    (
        is(Certificate),
        "CERT_* CERTIFICATE_TRANSPARENCY_REQUIRED CT_* INSECURE_RESPONSE QUIC_CERT_ROOT_NOT_KNOWN",
    ),
    (is(Certificate), "SSL_PINNED_KEY_NOT_IN_CERT_CHAIN SSL_SERVER_CERT_* SSL_KEY_USAGE_INCOMPATIBLE"),
    (is(Certificate), "ECH_FALLBACK_CERTIFICATE_INVALID"),
    (is(Tls), "SSL_* BAD_SSL_CLIENT_AUTH_CERT CLIENT_AUTH_CERT_TYPE_UNSUPPORTED ALPN_NEGOTIATION_FAILED"),
    (is(Tls), "EARLY_DATA_REJECTED WRONG_VERSION_ON_EARLY_DATA TLS13_DOWNGRADE_DETECTED ECH_NOT_NEGOTIATED"),
    (is(Tls), "INVALID_ECH_CONFIG_LIST QUIC_HANDSHAKE_FAILED HTTP2_INADEQUATE_TRANSPORT_SECURITY"),
    (is(Protocol), "INVALID_RESPONSE INVALID_HTTP_RESPONSE INVALID_CHUNKED_ENCODING RESPONSE_HEADERS_*"),
    (is(Protocol), "HTTP2_* SPDY_* QUIC_* HTTP_1_1_REQUIRED INCOMPLETE_HTTP2_HEADERS SYN_REPLY_NOT_RECEIVED"),
    (is(Protocol), "UNEXPECTED_PROXY_AUTH WS_PROTOCOL_ERROR TOO_MANY_ACCEPT_CH_RESTARTS"),
    (Definite(TooManyRedirects), "TOO_MANY_REDIRECTS"),
    (Definite(BadLocation), "INVALID_REDIRECT UNSAFE_REDIRECT"),
    (Vague(Other), "CONNECTION_FAILED"),
    // It stands for a status that it does not give.
    (Meaning::ItsStatus, "HTTP_RESPONSE_CODE_FAILURE"),
];

/// From `xpcom/base/ErrorList.py`, and the names that NSS gives TLS errors. Likewise for the rest.
const FIREFOX: &[(Meaning, &str)] = &[
    (is(Dns), "NS_ERROR_UNKNOWN_HOST NS_ERROR_DEFINITIVE_UNKNOWN_HOST"),
    (is(Refused), "NS_ERROR_CONNECTION_REFUSED"),
    (is(Timeout), "NS_ERROR_NET_TIMEOUT NS_ERROR_NET_TIMEOUT_EXTERNAL"),
    (is(Reset), "NS_ERROR_NET_RESET NS_ERROR_NET_INTERRUPT NS_ERROR_NET_UNCLEAN_SHUTDOWN"),
    (is(Truncated), "NS_ERROR_NET_PARTIAL_TRANSFER"),
    (is(Decoding), "NS_ERROR_INVALID_CONTENT_ENCODING"),
    (is(Protocol), "NS_ERROR_CORRUPTED_CONTENT NS_ERROR_PARSING_HTTP_STATUS_LINE NS_ERROR_NET_HTTP*"),
    (is(Certificate), "NS_ERROR_BAD_HSTS_CERT SSL_ERROR_BAD_CERT_DOMAIN SEC_ERROR_* MOZILLA_PKIX_ERROR_*"),
    (is(Tls), "NS_ERROR_NET_INADEQUATE_SECURITY SSL_ERROR_*"),
    (Definite(TooManyRedirects), "NS_ERROR_REDIRECT_LOOP"),
    // Both stand for a 4xx or 5xx that they do not give.
    (Meaning::ItsStatus, "NS_ERROR_NET_ERROR_RESPONSE NS_ERROR_NET_EMPTY_RESPONSE"),
    (NotTheSite, "NS_ERROR_* NS_BINDING_*"),
];

fn find(table: &[(Meaning, &str)], code: &str) -> Option<Meaning> {
    table.iter().find(|(_, names)| fits(names, code)).map(|&(meaning, _)| meaning)
}

/// For Chromium's codes as Electron gives them, without `net::`.
pub(super) fn by_bare_code(code: &str) -> Option<Meaning> {
    find(CHROMIUM, code.strip_prefix("ERR_")?)
}

/// For the first code in a message's first line. A URL or a call log may follow it.
pub(super) fn in_message(message: &str) -> Option<Meaning> {
    message.lines().next()?.split([' ', '(', ')', '"', '\'', ',']).find_map(|word| {
        let word = word.trim_end_matches([':', '.', ';']);
        match word.strip_prefix("net::ERR_") {
            Some(code) => find(CHROMIUM, code).or(Some(NotTheSite)),
            None => find(FIREFOX, word),
        }
    })
}
