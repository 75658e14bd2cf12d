//! The one table from client error codes and classes to what they mean. The first row that fits wins.

use Failure::*;
use Meaning::*;

use super::ClientError::{self, BadLocation, PrivateAddress, TooManyRedirects};
use crate::{ErrorDomain, Failure};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Definite(ClientError),
    /// This much, unless one of its causes says more.
    Vague(Failure),
    NotTheSite,
    /// Not the site's, whatever the errors that wrap it say.
    Proxy,
    /// Not the site's, unless its cause is a timeout: Node wraps the reason of a timed-out signal so.
    Cancelled,
    /// The client's way to report a status.
    ItsStatus,
    /// The same, with the status only in its message: `too many 503 error responses`.
    StatusInMessage,
    /// Its number says.
    Numbered(ErrorDomain),
}

pub(super) struct Row {
    /// Codes or classes, with spaces between them. In a code, a final `*` stands for any ending.
    pub names: &'static str,
    /// What the error's message must contain.
    pub text: &'static str,
    pub meaning: Meaning,
}

pub(super) const fn is(failure: Failure) -> Meaning {
    Definite(ClientError::Failure(failure))
}

/// Whether a code is one of `names`.
pub(super) fn fits(names: &str, code: &str) -> bool {
    let is_named = |name: &str| {
        name.strip_suffix('*').map_or(name.eq_ignore_ascii_case(code), |start| code.starts_with(start))
    };
    names.split(' ').any(is_named)
}

const fn row(names: &'static str, meaning: Meaning) -> Row {
    saying(names, "", meaning)
}

const fn saying(names: &'static str, text: &'static str, meaning: Meaning) -> Row {
    Row { names, text, meaning }
}

pub(super) const CODES: &[Row] = &[
    // Our own names, for what is not a failure.
    row("too_many_redirects", Definite(TooManyRedirects)),
    row("bad_location", Definite(BadLocation)),
    row("private_address", Definite(PrivateAddress)),
    // errno and getaddrinfo, as C and Node spell them.
    row("ECONNREFUSED", is(Refused)),
    saying("ECONNRESET", "socket hang up", is(EmptyReply)),
    saying("ECONNRESET", "aborted", is(Truncated)),
    saying("ECONNRESET", "before secure TLS", is(Tls)),
    row("ECONNRESET ENETRESET EPIPE", is(Reset)),
    saying("ECONNABORTED", "timeout", is(Timeout)),
    row("ECONNABORTED", is(Reset)),
    row("ETIMEDOUT ESOCKETTIMEDOUT", is(Timeout)),
    row("EHOSTUNREACH ENETUNREACH EHOSTDOWN", is(Unreachable)),
    row("EPROTO", is(Tls)),
    row("ENOTFOUND ENODATA EAI_NONAME EAI_NODATA", is(DnsNotFound)),
    row("EAI_AGAIN ESERVFAIL ETIMEOUT", is(DnsTemporary)),
    row("EAI_FAIL", is(Dns)),
    row("EMFILE ENFILE ENOMEM ENOBUFS ENOSPC ENETDOWN EADDRINUSE EADDRNOTAVAIL EACCES EPERM", NotTheSite),
    row("ECANCELED EAI_MEMORY EAI_SYSTEM EAI_BADFLAGS", NotTheSite),
    // Node, undici, axios and got.
    row("UND_ERR_CONNECT_TIMEOUT UND_ERR_HEADERS_TIMEOUT UND_ERR_BODY_TIMEOUT", is(Timeout)),
    row("ERR_SOCKET_CONNECTION_TIMEOUT ERR_TLS_HANDSHAKE_TIMEOUT", is(Timeout)),
    row("UND_ERR_SOCKET", Vague(Reset)),
    row("UND_ERR_RES_CONTENT_LENGTH_MISMATCH ERR_HTTP_CONTENT_LENGTH_MISMATCH", is(Truncated)),
    row("ERR_STREAM_PREMATURE_CLOSE", is(Truncated)),
    row("UND_ERR_HEADERS_OVERFLOW UND_ERR_HTTP_PARSER", is(Protocol)),
    saying("UND_ERR_INFO", "No DNS entries", is(DnsNotFound)),
    saying("UND_ERR_INFO", "stream timeout", is(Timeout)),
    saying("UND_ERR_INFO", "before the response was complete", is(Truncated)),
    saying("UND_ERR_INFO", "reset", is(Reset)),
    saying("UND_ERR_INFO", "aborted", NotTheSite),
    saying("UND_ERR_INFO", "idle timeout", NotTheSite),
    saying("UND_ERR_INFO", "servername changed", NotTheSite),
    saying("UND_ERR_INFO", "max requests", NotTheSite),
    saying("UND_ERR_INFO", "no request waits", NotTheSite),
    row("UND_ERR_INFO", Vague(Protocol)),
    row("HPE_* ERR_HTTP2_*", is(Protocol)),
    row("Z_* ERR__ERROR_* ZSTD_error_*", is(Decoding)),
    // Node's list of X509 errors.
    row("ERR_TLS_CERT_ALTNAME_* DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN", is(Certificate)),
    row("UNABLE_TO_VERIFY_LEAF_SIGNATURE UNABLE_TO_GET_* UNABLE_TO_DECRYPT_*", is(Certificate)),
    row("UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY CERT_* CRL_* ERROR_IN_CERT_* ERROR_IN_CRL_*", is(Certificate)),
    row("HOSTNAME_MISMATCH INVALID_CA INVALID_PURPOSE PATH_LENGTH_EXCEEDED UNSPECIFIED", is(Certificate)),
    row("OUT_OF_MEM", NotTheSite),
    row("ERR_SSL_* ERR_TLS_DH_PARAM_SIZE", is(Tls)),
    row("ERR_FR_TOO_MANY_REDIRECTS ERR_TOO_MANY_REDIRECTS", Definite(TooManyRedirects)),
    row("UND_ERR_REDIRECT_MAX", Definite(TooManyRedirects)),
    saying("UND_ERR_INVALID_ARG", "Redirect loop", Definite(TooManyRedirects)),
    row("ERR_FR_REDIRECTION_FAILURE", Definite(BadLocation)),
    saying("ERR_BAD_RESPONSE", "status code", ItsStatus),
    saying("ERR_BAD_REQUEST", "status code", ItsStatus),
    saying("ERR_BAD_RESPONSE", "aborted", is(Truncated)),
    row("ERR_NON_2XX_3XX_RESPONSE UND_ERR_RESPONSE* UND_ERR_REQ_RETRY", ItsStatus),
    row("ERR_NETWORK", Vague(Other)),
    row("ERR_CANCELED ERR_ABORTED", NotTheSite),
    row("UND_ERR_PRX* UND_ERR_SOCKS5*", Proxy),
    // undici's other codes are for aborts, its own limits and the caller's mistakes.
    row("UND_ERR_* ERR_INVALID_* ERR_PROXY_*", NotTheSite),
    // Screaming Frog's Status column, with `_` for its spaces.
    row("DNS_Lookup_Failed", is(Dns)),
    row("Connection_Timeout", is(Timeout)),
    row("Connection_Refused", is(Refused)),
    row("Connection_Error", Vague(Other)),
    row("No_Response", Vague(Other)),
];

pub(super) const CLASSES: &[Row] = &[
    // Python's standard library.
    row("builtins.ConnectionRefusedError", is(Refused)),
    row("builtins.ConnectionResetError builtins.ConnectionAbortedError", is(Reset)),
    row("builtins.BrokenPipeError", is(Reset)),
    row("builtins.TimeoutError asyncio.TimeoutError", is(Timeout)),
    row("builtins.ConnectionError", Vague(Other)),
    saying("builtins.OSError", "Tunnel connection failed", NotTheSite),
    row("builtins.OSError", Numbered(ErrorDomain::Errno)),
    row("builtins.MemoryError builtins.KeyboardInterrupt builtins.SystemExit", NotTheSite),
    row("asyncio.CancelledError concurrent.CancelledError", NotTheSite),
    // A name with an empty or overlong label, which no resolver could find.
    saying("builtins.UnicodeError", "'idna' codec", is(Dns)),
    saying("urllib3.LocationParseError", "label empty or too long", is(Dns)),
    saying("requests.InvalidURL", "invalid label", is(Dns)),
    row("socket.gaierror", Numbered(ErrorDomain::Getaddrinfo)),
    row("socket.gaierror", is(Dns)),
    row("ssl.SSLCertVerificationError", is(Certificate)),
    // These two only mean that the call would block.
    row("ssl.SSLWantReadError ssl.SSLWantWriteError", Vague(Other)),
    row("ssl.SSLError", is(Tls)),
    row("zlib.error gzip.BadGzipFile", is(Decoding)),
    row("http.RemoteDisconnected", is(EmptyReply)),
    row("http.IncompleteRead", is(Truncated)),
    row("http.InvalidURL http.ImproperConnectionState", NotTheSite),
    row("http.HTTPException", is(Protocol)),
    saying("urllib.HTTPError", "infinite loop", Definite(TooManyRedirects)),
    row("urllib.HTTPError", ItsStatus),
    row("urllib.ContentTooShortError", is(Truncated)),
    saying("urllib.URLError", "unknown url type", NotTheSite),
    saying("urllib.URLError", "no host given", NotTheSite),
    row("urllib.URLError", Vague(Other)),
    // requests and urllib3.
    row("requests.ProxyError urllib3.ProxyError urllib3.EmptyPoolError", NotTheSite),
    row("urllib3.ClosedPoolError urllib3.LocationValueError", NotTheSite),
    row("requests.TooManyRedirects", Definite(TooManyRedirects)),
    row("requests.HTTPError", ItsStatus),
    row("requests.RetryError", Vague(Other)),
    row("requests.Timeout", is(Timeout)),
    row("requests.ContentDecodingError urllib3.DecodeError", is(Decoding)),
    row("requests.SSLError urllib3.SSLError", Vague(Tls)),
    row("requests.ChunkedEncodingError", Vague(Truncated)),
    row("requests.ConnectionError urllib3.MaxRetryError", Vague(Other)),
    row("urllib3.NameResolutionError", Vague(Dns)),
    // It derives from ConnectTimeoutError, and is no timeout.
    row("urllib3.NewConnectionError", Vague(Other)),
    row("urllib3.TimeoutError", is(Timeout)),
    row("urllib3.InvalidChunkLength urllib3.InvalidHeader", is(Protocol)),
    saying("urllib3.ProtocolError", "ended prematurely", is(Truncated)),
    row("urllib3.ProtocolError", Vague(Protocol)),
    saying("urllib3.ResponseError", "too many redirects", Definite(TooManyRedirects)),
    saying("urllib3.ResponseError", "error responses", StatusInMessage),
    // SOCKS clients. Replies 4 and 5 are the proxy's word on the site (RFC 1928 §6).
    saying("socks.ProxyError", "0x04: ", is(Unreachable)),
    saying("socks.ProxyError", "0x05: ", is(Refused)),
    row("socks.ProxyError socksio.SOCKSError python_socks.ProxyError", Proxy),
    row("python_socks.ProxyConnectionError python_socks.ProxyTimeoutError aiohttp_socks.ProxyError", Proxy),
    row("aiohttp_socks.ProxyConnectionError aiohttp_socks.ProxyTimeoutError", Proxy),
    // curl_cffi and pycurl.
    row("curl_cffi.ProxyError", NotTheSite),
    saying("curl_cffi.CurlError", "CONNECT ", NotTheSite),
    saying("curl_cffi.HTTPError", "HTTP Error ", ItsStatus),
    saying("curl_cffi.CurlError", " proxy ", NotTheSite),
    row("curl_cffi.CurlError", Numbered(ErrorDomain::Curl)),
    saying("pycurl.error", " proxy ", NotTheSite),
    saying("pycurl.error", "CONNECT ", NotTheSite),
    saying("pycurl.error", "returned error: 407", NotTheSite),
    saying("pycurl.error", "returned error: ", StatusInMessage),
    row("pycurl.error", Numbered(ErrorDomain::Curl)),
    // Playwright. Most of its timeouts are a wait for an element.
    saying("playwright.TimeoutError", ".goto: ", is(Timeout)),
    saying("playwright.TimeoutError", ".reload: ", is(Timeout)),
    saying("playwright.TimeoutError", "RequestContext.", is(Timeout)),
    // httpx, and httpx2 under the same names.
    row("httpx.ProxyError httpx.PoolTimeout httpx.UnsupportedProtocol", NotTheSite),
    row("httpx.LocalProtocolError httpx.InvalidURL", NotTheSite),
    row("httpx.TooManyRedirects", Definite(TooManyRedirects)),
    row("httpx.HTTPStatusError", ItsStatus),
    row("httpx.TimeoutException httpcore.TimeoutException", is(Timeout)),
    row("httpx.DecodingError", is(Decoding)),
    saying("httpx.RemoteProtocolError", "Server disconnected", is(EmptyReply)),
    saying("httpx.RemoteProtocolError", "peer closed connection", is(Truncated)),
    saying("httpx.RemoteProtocolError", "Invalid URL in location", Definite(BadLocation)),
    row("httpx.RemoteProtocolError httpcore.RemoteProtocolError", is(Protocol)),
    row("httpx.ReadError httpx.WriteError", Vague(Reset)),
    row("httpx.NetworkError httpcore.NetworkError", Vague(Other)),
    // aiohttp.
    row("aiohttp.ClientProxyConnectionError aiohttp.ClientHttpProxyError", NotTheSite),
    row("aiohttp.TooManyRedirects", Definite(TooManyRedirects)),
    row("aiohttp.RedirectClientError", Definite(BadLocation)),
    row("aiohttp.ContentTypeError aiohttp.InvalidURL", NotTheSite),
    row("aiohttp.ClientResponseError", ItsStatus),
    row("aiohttp.ContentLengthError", is(Truncated)),
    saying("aiohttp.TransferEncodingError", "Not enough data", is(Truncated)),
    row("aiohttp.ContentEncodingError", is(Decoding)),
    row("aiohttp.HttpProcessingError", is(Protocol)),
    row("aiohttp.ServerDisconnectedError", is(EmptyReply)),
    row("aiohttp.ServerTimeoutError", is(Timeout)),
    row("aiohttp.ClientConnectorCertificateError aiohttp.ServerFingerprintMismatch", is(Certificate)),
    row("aiohttp.ClientConnectorDNSError", Vague(Dns)),
    row("aiohttp.ClientPayloadError", Vague(Truncated)),
    row("aiohttp.ClientSSLError", Vague(Tls)),
    row("aiohttp.ClientConnectionError", Vague(Other)),
    // Scrapy, Twisted and pyOpenSSL.
    saying("scrapy.IgnoreRequest", "max redirections reached", Definite(TooManyRedirects)),
    row("scrapy.HttpError", ItsStatus),
    row("scrapy.IgnoreRequest scrapy.DownloadCancelledError scrapy.TunnelError", NotTheSite),
    row("scrapy.UnsupportedURLSchemeError twisted.CancelledError twisted.ConnectBindError", NotTheSite),
    row("scrapy.DownloadConnectionRefusedError twisted.ConnectionRefusedError", is(Refused)),
    row("scrapy.DownloadTimeoutError twisted.TimeoutError twisted.TCPTimedOutError", is(Timeout)),
    row("scrapy.CannotResolveHostError twisted.DNSLookupError", Vague(Dns)),
    row("scrapy.DecompressionError", is(Decoding)),
    row("scrapy.ResponseDataLossError twisted._DataLoss", Vague(Truncated)),
    row("scrapy.DownloadFailedError twisted.ResponseFailed twisted.ConnectError", Vague(Other)),
    row("twisted.ResponseNeverReceived", Vague(EmptyReply)),
    row("twisted.NoRouteError", is(Unreachable)),
    row("twisted.ParseError twisted.BadResponseVersion twisted._MalformedChunkedDataError", is(Protocol)),
    row("twisted.ConnectionLost", is(Reset)),
    saying("OpenSSL.Error", "certificate verify failed", is(Certificate)),
    row("OpenSSL.Error", is(Tls)),
    row("service_identity.VerificationError service_identity.CertificateError", is(Certificate)),
    // JavaScript, by `name`.
    saying("TimeoutError", ".goto: ", is(Timeout)),
    saying("TimeoutError", ".reload: ", is(Timeout)),
    saying("TimeoutError", "RequestContext.", is(Timeout)),
    saying("TimeoutError", "Navigation timeout", is(Timeout)),
    // Playwright's and Puppeteer's other waits are for an element or for the browser.
    saying("TimeoutError", "ms exceeded", NotTheSite),
    saying("TimeoutError", "Waiting for", NotTheSite),
    row("TimeoutError", is(Timeout)),
    saying("Error", "failed to decompress", is(Decoding)),
    saying("Error", "RequestContext.get: aborted", is(Truncated)),
    saying("Error", "invalid redirect URL", Definite(BadLocation)),
    saying("Error", "max redirects", Definite(TooManyRedirects)),
    row("HTTPParserError", is(Protocol)),
    saying("Error", "redirect count exceeded", Definite(TooManyRedirects)),
    saying("Error", "too many content-encodings", is(Decoding)),
    row("AbortError", Cancelled),
];
