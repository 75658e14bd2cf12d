//! Numeric codes: libcurl's, and this platform's errno and getaddrinfo results.

use super::table::Meaning::{self, Definite, ItsStatus, NotTheSite};
use super::table::is;
use super::{ClientError, code_rows};
use crate::ErrorDomain;
use crate::Failure::*;

// These are all the codes that an HTTP transfer can give. libcurl gives 1 for an answer that is not HTTP, and 56
// for bad chunking as well as a reset.
const CURL: &[(i64, &str, Meaning)] = &[
    (1, "CURLE_UNSUPPORTED_PROTOCOL", is(Protocol)),
    (2, "CURLE_FAILED_INIT", NotTheSite),
    (3, "CURLE_URL_MALFORMAT", NotTheSite),
    (4, "CURLE_NOT_BUILT_IN", NotTheSite),
    (5, "CURLE_COULDNT_RESOLVE_PROXY", NotTheSite),
    (6, "CURLE_COULDNT_RESOLVE_HOST", is(Dns)),
    (7, "CURLE_COULDNT_CONNECT", is(Refused)),
    (8, "CURLE_WEIRD_SERVER_REPLY", is(Protocol)),
    (16, "CURLE_HTTP2", is(Protocol)),
    (18, "CURLE_PARTIAL_FILE", is(Truncated)),
    (22, "CURLE_HTTP_RETURNED_ERROR", ItsStatus),
    (23, "CURLE_WRITE_ERROR", NotTheSite),
    (25, "CURLE_UPLOAD_FAILED", NotTheSite),
    (26, "CURLE_READ_ERROR", NotTheSite),
    (27, "CURLE_OUT_OF_MEMORY", NotTheSite),
    (28, "CURLE_OPERATION_TIMEDOUT", is(Timeout)),
    (33, "CURLE_RANGE_ERROR", NotTheSite),
    (35, "CURLE_SSL_CONNECT_ERROR", is(Tls)),
    (36, "CURLE_BAD_DOWNLOAD_RESUME", NotTheSite),
    (37, "CURLE_FILE_COULDNT_READ_FILE", NotTheSite),
    (42, "CURLE_ABORTED_BY_CALLBACK", NotTheSite),
    (43, "CURLE_BAD_FUNCTION_ARGUMENT", NotTheSite),
    (45, "CURLE_INTERFACE_FAILED", NotTheSite),
    (47, "CURLE_TOO_MANY_REDIRECTS", Definite(ClientError::TooManyRedirects)),
    (48, "CURLE_UNKNOWN_OPTION", NotTheSite),
    (49, "CURLE_SETOPT_OPTION_SYNTAX", NotTheSite),
    // Before libcurl 7.62, which made it 60.
    (51, "CURLE_SSL_PEER_CERTIFICATE", is(Certificate)),
    (52, "CURLE_GOT_NOTHING", is(EmptyReply)),
    (53, "CURLE_SSL_ENGINE_NOTFOUND", NotTheSite),
    (54, "CURLE_SSL_ENGINE_SETFAILED", NotTheSite),
    (55, "CURLE_SEND_ERROR", is(Reset)),
    (56, "CURLE_RECV_ERROR", is(Reset)),
    (58, "CURLE_SSL_CERTPROBLEM", NotTheSite),
    (59, "CURLE_SSL_CIPHER", NotTheSite),
    (60, "CURLE_PEER_FAILED_VERIFICATION", is(Certificate)),
    (61, "CURLE_BAD_CONTENT_ENCODING", is(Decoding)),
    (63, "CURLE_FILESIZE_EXCEEDED", NotTheSite),
    (65, "CURLE_SEND_FAIL_REWIND", NotTheSite),
    (66, "CURLE_SSL_ENGINE_INITFAILED", NotTheSite),
    (67, "CURLE_LOGIN_DENIED", NotTheSite),
    (77, "CURLE_SSL_CACERT_BADFILE", NotTheSite),
    (80, "CURLE_SSL_SHUTDOWN_FAILED", is(Tls)),
    (81, "CURLE_AGAIN", NotTheSite),
    (82, "CURLE_SSL_CRL_BADFILE", NotTheSite),
    (83, "CURLE_SSL_ISSUER_ERROR", is(Certificate)),
    (89, "CURLE_NO_CONNECTION_AVAILABLE", NotTheSite),
    (90, "CURLE_SSL_PINNEDPUBKEYNOTMATCH", is(Certificate)),
    (91, "CURLE_SSL_INVALIDCERTSTATUS", is(Certificate)),
    (92, "CURLE_HTTP2_STREAM", is(Protocol)),
    (93, "CURLE_RECURSIVE_API_CALL", NotTheSite),
    (94, "CURLE_AUTH_ERROR", NotTheSite),
    (95, "CURLE_HTTP3", is(Protocol)),
    (96, "CURLE_QUIC_CONNECT_ERROR", is(Other)),
    (97, "CURLE_PROXY", NotTheSite),
    (98, "CURLE_SSL_CLIENTCERT", is(Tls)),
    (99, "CURLE_UNRECOVERABLE_POLL", NotTheSite),
    (100, "CURLE_TOO_LARGE", is(Protocol)),
    (101, "CURLE_ECH_REQUIRED", is(Tls)),
];

/// Winsock's numbers clash with no platform's errno or getaddrinfo results.
const WINSOCK: &[(i32, &str)] = &[
    (10013, "EACCES"),
    (10024, "EMFILE"),
    (10050, "ENETDOWN"),
    (10051, "ENETUNREACH"),
    (10052, "ENETRESET"),
    (10053, "ECONNABORTED"),
    (10054, "ECONNRESET"),
    (10055, "ENOBUFS"),
    (10060, "ETIMEDOUT"),
    (10061, "ECONNREFUSED"),
    (10064, "EHOSTDOWN"),
    (10065, "EHOSTUNREACH"),
    (11001, "EAI_NONAME"),
    (11002, "EAI_AGAIN"),
    (11003, "EAI_FAIL"),
    (11004, "EAI_NODATA"),
];

macro_rules! platform_codes {
    ($table:ident: $($(#[$only:meta])? $name:ident)+) => {
        #[cfg(unix)]
        const $table: &[(i32, &str)] = &[$($(#[$only])? (libc::$name, stringify!($name))),+];
        #[cfg(not(unix))]
        const $table: &[(i32, &str)] = &[];
    };
}

platform_codes! {
    ERRNO: ECONNREFUSED ECONNRESET ENETRESET EPIPE ECONNABORTED ETIMEDOUT EHOSTUNREACH ENETUNREACH EHOSTDOWN
    EMFILE ENFILE ENOMEM ENOBUFS ENOSPC ENETDOWN EADDRINUSE EADDRNOTAVAIL EACCES EPERM ECANCELED
}
platform_codes! {
    GETADDRINFO: EAI_NONAME EAI_AGAIN EAI_FAIL EAI_MEMORY EAI_SYSTEM EAI_BADFLAGS
    #[cfg(any(target_os = "linux", target_vendor = "apple"))] EAI_NODATA
}

pub(super) fn meaning(domain: ErrorDomain, code: i64) -> Option<Meaning> {
    let platform = match domain {
        ErrorDomain::Curl => return CURL.iter().find(|row| row.0 == code).map(|row| row.2),
        ErrorDomain::Errno => ERRNO,
        ErrorDomain::Getaddrinfo => GETADDRINFO,
    };
    let (_, name) = platform.iter().chain(WINSOCK).find(|row| i64::from(row.0) == code)?;
    Some(code_rows(name, "").next()?.meaning)
}

pub(super) fn curl_by_name(name: &str) -> Option<Meaning> {
    CURL.iter().find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.2)
}
