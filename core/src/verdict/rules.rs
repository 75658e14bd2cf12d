//! The one table of rules: id, outcome, basis, source, Search Console label and explanation.

use crate::named::named_enums;
use crate::{Basis, Outcome};

const STATUS_CODES: &str = "https://developers.google.com/crawling/docs/troubleshooting/http-status-codes";
const NETWORK: &str = "https://developers.google.com/crawling/docs/troubleshooting/dns-network-errors";
const ROBOTS_SPEC: &str = "https://developers.google.com/crawling/docs/robots-txt/robots-txt-spec";
const REDIRECTS: &str = "https://developers.google.com/search/docs/crawling-indexing/301-redirects";
const ROBOTS_META: &str = "https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag";
const SOFT_404: &str =
    "https://developers.google.com/search/docs/crawling-indexing/troubleshoot-crawling-errors";
const INDEXING_REPORT: &str = "https://support.google.com/webmasters/answer/7440203";
const STAFF_ON_1XX: &str = "Gary Illyes, Search Off the Record, May 2025";
const RFC_9110: &str = "https://www.rfc-editor.org/rfc/rfc9110#section-15";
const RFC_9309: &str = "https://www.rfc-editor.org/rfc/rfc9309#section-2.3.1.4";

macro_rules! rules {
    ($($rule:ident = $number:literal, $id:literal, $outcome:ident, $basis:ident, $source:ident, $label:expr,
       $explanation:literal;)+) => {
        named_enums! { #[non_exhaustive] Rule: "The rule that gave a verdict." { $($rule = $number, $id, $explanation;)+ } }

        impl Rule {
            /// The outcome that the rule gives.
            pub fn outcome(self) -> Outcome {
                match self { $(Self::$rule => Outcome::$outcome),+ }
            }

            /// How well the rule is known.
            pub fn basis(self) -> Basis {
                match self { $(Self::$rule => Basis::$basis),+ }
            }

            /// Where the rule is stated or, for an inferred one, what it is inferred from.
            pub fn source(self) -> &'static str {
                match self { $(Self::$rule => $source),+ }
            }

            /// Search Console's wording, where it is known to have one.
            pub fn label(self) -> Option<&'static str> {
                match self { $(Self::$rule => $label),+ }
            }
        }
    };
}

rules! {
    Informational = 1, "status.informational", Informational, Staff, STAFF_ON_1XX, None,
        "An interim status is skipped, and only the final one counts. Keep reading the response.";
    Success = 2, "status.success", Ok, Documented, STATUS_CODES, Some("OK (200)"),
        "The content goes on to be considered for indexing, which is never promised. Nothing needs fixing.";
    Accepted = 3, "status.accepted", Ok, Documented, STATUS_CODES, None,
        "The crawler waits a limited time for the body, then passes on what has arrived. Answer 200 once the page is ready.";
    OtherSuccess = 4, "status.other_success", Ok, Documented, STATUS_CODES, None,
        "Like any 2xx, the content goes on to be considered for indexing. Prefer 200, the only status that is sure to be rendered.";
    NoContent = 5, "status.no_content", Soft404, Documented, STATUS_CODES, Some("Soft 404"),
        "There is no content to index. Answer 200 with the page, or 404 if there is none.";
    ResetContent = 6, "status.reset_content", Soft404, Inferred, STATUS_CODES, Some("Soft 404"),
        "A 205 has no body, so we treat it as a 204. Answer 200 with the page, or 404 if there is none.";
    NotModified = 7, "status.not_modified", NotModified, Documented, STATUS_CODES, Some("Not modified (304)"),
        "The content counts as unchanged since the last crawl. Nothing needs fixing.";
    Unauthorized = 8, "status.unauthorized", ClientError, Documented, STATUS_CODES,
        Some("Blocked due to unauthorized request (401)"),
        "The crawler has no credentials, so the URL leaves the index. Lift the login if the page is public. Use 429 or 503, never 401, to slow a crawler.";
    Forbidden = 9, "status.forbidden", ClientError, Documented, STATUS_CODES,
        Some("Blocked due to access forbidden (403)"),
        "The URL leaves the index, and crawling does not slow. Check the firewall and bot rules. Use 429 or 503, never 403, to slow a crawler.";
    NotFound = 10, "status.not_found", ClientError, Documented, STATUS_CODES, Some("Not found (404)"),
        "The URL leaves the index and is crawled less and less. That is right for a page that is gone; redirect it with 301 if it has moved.";
    OtherClientError = 11, "status.other_client_error", ClientError, Documented, STATUS_CODES,
        Some("URL blocked due to other 4xx issue"),
        "Every 4xx but 429 means that the content does not exist, so the URL leaves the index. Answer 200 if the page should be found.";
    TooManyRequests = 12, "status.too_many_requests", ServerError, Documented, STATUS_CODES, None,
        "A 429 counts as a server error: the whole host is crawled more slowly, and the URL is dropped if this lasts more than two days. Lift the limit before then.";
    ServerError = 13, "status.server_error", ServerError, Documented, STATUS_CODES, Some("Server error (5xx)"),
        "The whole host is crawled more slowly. An indexed URL stays for now, and is dropped if the errors last more than two days. Fix the server before then.";
    NonStandardStatus = 14, "status.non_standard", ServerError, Rfc, RFC_9110, None,
        "HTTP has no status above 599, and tells clients to treat one as a server error. Answer with a standard status.";
    PermanentRedirect = 15, "redirect.permanent", Redirect, Documented, STATUS_CODES, Some("Page with redirect"),
        "The redirect is followed, and is a strong signal that the target is canonical. Keep it for at least a year.";
    TemporaryRedirect = 16, "redirect.temporary", Redirect, Documented, STATUS_CODES, Some("Page with redirect"),
        "The redirect is followed, but is only a weak signal for the target, so results may keep this URL. Use 301 or 308 if the move is permanent.";
    OtherRedirect = 17, "redirect.other", Redirect, Inferred, STATUS_CODES, None,
        "Google does not document this 3xx, so we treat it as a temporary redirect. Use 301, 302, 307 or 308.";
    InstantRefresh = 18, "redirect.instant_refresh", Redirect, Documented, REDIRECTS, Some("Page with redirect"),
        "A refresh after 0 seconds counts as a permanent redirect. A 301 is noticed sooner.";
    DelayedRefresh = 19, "redirect.delayed_refresh", Redirect, Documented, REDIRECTS, Some("Page with redirect"),
        "A delayed refresh counts as a temporary redirect. Use 301 if the move is permanent.";
    TooManyHops = 20, "redirect.too_many_hops", RedirectError, Documented, STATUS_CODES, Some("Redirect error"),
        "The chain is longer than the crawler follows, so no content is reached. Redirect straight to the final URL.";
    RedirectLoop = 21, "redirect.loop", RedirectError, Documented, INDEXING_REPORT, Some("Redirect error"),
        "The chain returns to a URL that it has already passed. Break the loop, and remember that crawlers keep no cookies.";
    BadLocation = 22, "redirect.bad_location", RedirectError, Documented, INDEXING_REPORT, Some("Redirect error"),
        "The redirect's target is missing, empty, too long or not an http or https URL. Send a valid Location header.";
    PrivateTarget = 23, "redirect.private_target", RedirectError, Inferred, INDEXING_REPORT, Some("Redirect error"),
        "A public URL redirects to a loopback, private or link-local address, which a crawler must not follow. Redirect to the public name.";
    EmptyBody = 24, "page.empty", Soft404, Documented, SOFT_404, Some("Soft 404"),
        "A success status with an empty body is a soft 404, and is not indexed. Send the page, or 404 if there is none.";
    BlankPage = 25, "page.blank", Soft404, Inferred, SOFT_404, Some("Soft 404"),
        "We estimate a soft 404: the page shows nothing, and has no script to fill it. Send the content, or 404 if there is none.";
    ErrorMessage = 26, "page.error_message", Soft404, Inferred, SOFT_404, Some("Soft 404"),
        "We estimate a soft 404: the page's main message is an error. Answer 404 if the page is gone, or 503 if the fault will pass.";
    Noindex = 27, "page.noindex", Noindex, Documented, ROBOTS_META, Some("URL marked 'noindex'"),
        "A robots meta tag or X-Robots-Tag header keeps the page out of the index. Remove it if the page should be found.";
    Expired = 28, "page.unavailable_after", Noindex, Documented, ROBOTS_META, None,
        "The page's unavailable_after date has passed, so it is hidden from results. Move or remove the date if the page should be found.";
    DnsError = 29, "network.dns", NetworkError, Documented, NETWORK, Some("DNS error"),
        "A DNS error counts like a server error: crawling slows at once, and indexed URLs go within days. Check the records and every name server.";
    Timeout = 30, "network.timeout", NetworkError, Documented, NETWORK, Some("Page timeout"),
        "A timeout counts like a server error: crawling slows at once, and indexed URLs go within days. Check the server's load and the firewall.";
    ConnectionError = 31, "network.connection", NetworkError, Documented, NETWORK, None,
        "A failed connection counts like a server error: crawling slows at once, and indexed URLs go within days. Check the server and the firewall.";
    TlsError = 32, "network.tls", NetworkError, Inferred, NETWORK, None,
        "Google does not document TLS failures, so we count them like other network errors. Serve a trusted certificate that covers the host.";
    BrokenResponse = 33, "network.broken_response", NetworkError, Inferred, NETWORK, None,
        "No complete response arrived, which we count like other network errors, whatever its status said. Check the server and any proxy before it.";
    Disallowed = 34, "robots.disallowed", Blocked, Documented, ROBOTS_SPEC, Some("URL blocked by robots.txt"),
        "The URL is not fetched, but may still be indexed from links, without its content. To keep it out of results, allow it and use noindex.";
    DisallowedHop = 35, "robots.disallowed_hop", Blocked, Inferred, ROBOTS_SPEC, Some("URL blocked by robots.txt"),
        "A redirect leads to a URL that robots.txt disallows, so the chain stops there. Allow the target, or redirect elsewhere.";
    RobotsOutage = 36, "robots.unreachable", RobotsUnreachable, Documented, ROBOTS_SPEC, Some("robots.txt not available"),
        "Nothing on the origin is crawled while robots.txt gives a server or network error. Make it answer 200, or 404 if there are no rules.";
    RobotsOutageRfc = 37, "robots.unreachable_rfc", RobotsUnreachable, Rfc, RFC_9309, Some("robots.txt not available"),
        "A crawler must take everything as disallowed while robots.txt gives a server or network error. Try again later.";
    SiteDown = 38, "robots.site_down", RobotsUnreachable, Inferred, ROBOTS_SPEC, Some("robots.txt not available"),
        "robots.txt has been unreachable for over 30 days and pages fail too, so crawling stops but for one try a day. Bring the site back up.";
}
