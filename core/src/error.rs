//! The caller's mistakes. A site's faults are verdicts, never errors.

use alloc::string::String;

use crate::limits;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Some clients report "no response" as status 0.
    #[error("status 0 means that no response arrived: pass the client's error to classify_error")]
    NoStatus,
    /// A status outside 100 to 999.
    #[error("status {0} is outside 100 to 999")]
    BadStatus(i64),
    /// A URL that does not say its scheme.
    #[error("{0:?} has no scheme: start it with http:// or https://")]
    MissingScheme(String),
    /// A URL that cannot be parsed or crawled.
    #[error("{url:?} is not a usable URL: {reason}")]
    BadUrl {
        /// The start of the URL.
        url: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A URL past [`limits::URL_BYTES`].
    #[error("the URL has {0} bytes, over the limit of {limit} (16 KiB)", limit = limits::URL_BYTES)]
    UrlTooLong(usize),
    /// A value that the call cannot take.
    #[error("{0}")]
    BadArgument(String),
    /// A client error that the table does not hold.
    #[error("{0:?} is not a known network error or failure name, so it is not held against the site")]
    UnknownError(String),
    /// A client error that says nothing about the site.
    #[error("{0:?} is a fault on the crawler's side, not the site's, so it has no verdict")]
    NotTheSite(String),
    /// Taking a missing body for an empty file would allow everything.
    #[error("a 2xx response for robots.txt needs its body; pass an empty one if the file is empty")]
    MissingRobotsBody,
    /// A call that the object's state does not permit.
    #[error("{0}")]
    OutOfOrder(&'static str),
    /// Saved data that is damaged, or of another kind or a later version.
    #[error("cannot load the saved data: {0}")]
    BadSavedData(String),
}

/// The same for a URL, without any password. One that cannot be parsed may have any character in its password, so
/// all up to the last `@` goes.
pub(crate) fn url_excerpt(url: impl AsRef<[u8]>) -> String {
    let url = url.as_ref();
    let Some(end) = memchr::memrchr(b'@', url) else { return excerpt(url) };
    let start = memchr::memmem::find(&url[..end], b"://").map_or(0, |scheme_end| scheme_end + 3);
    let is_scheme = |scheme: &[u8]| scheme.iter().all(u8::is_ascii_alphabetic);
    let start = if is_scheme(&url[..start.saturating_sub(3)]) { start } else { 0 };
    let is_in_path = url[start..end].contains(&b'/') && !url[start..end].contains(&b':');
    if is_in_path { excerpt(url) } else { excerpt([&url[..start], b"***", &url[end..]].concat()) }
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 120;
    let text = text.as_ref();
    let mut start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]).into_owned();
    if text.len() > SHOWN {
        start.truncate(start.trim_end_matches(char::REPLACEMENT_CHARACTER).len());
        start.push('…');
    }
    start
}
