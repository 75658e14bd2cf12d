//! Which of the caller's headers go with a fetch.

use crate::FetchKind;
use crate::ascii::starts_with_ignoring_case;

/// Any header can hold a secret, as `X-Api-Key` does, so it is the harmless ones that are listed.
const HARMLESS: [&str; 5] = ["accept", "accept-encoding", "accept-language", "from", "user-agent"];
/// These describe one page. Sent for robots.txt they could bring part of the file, a 304 or a 406.
const OF_A_PAGE: [&str; 2] = ["accept", "range"];
const OF_A_PAGE_PREFIXES: [&str; 2] = ["content-", "if-"];

/// Whether a header that the caller set may go with a fetch, given the step's `kind` and `send_credentials`.
pub fn may_send_header(name: impl AsRef<[u8]>, kind: FetchKind, send_credentials: bool) -> bool {
    let name = name.as_ref();
    let is = |known: &&str| name.eq_ignore_ascii_case(known.as_bytes());
    let starts_with = |prefix: &&str| starts_with_ignoring_case(name, prefix);
    let is_of_a_page = OF_A_PAGE.iter().any(is) || OF_A_PAGE_PREFIXES.iter().any(starts_with);
    (send_credentials || HARMLESS.iter().any(is)) && (kind == FetchKind::Page || !is_of_a_page)
}
