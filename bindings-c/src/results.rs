//! Result codes.

use std::ffi::c_char;

use crawlrules_core::Error;

/// CRAWLRULES_OK, or why a call was refused. crawlrules_result_message puts it in words.
pub type crawlrules_result = u32;

pub const CRAWLRULES_OK: crawlrules_result = 0;
pub const CRAWLRULES_ERROR_NULL: crawlrules_result = 1;
pub const CRAWLRULES_ERROR_ARGUMENT: crawlrules_result = 2;
pub const CRAWLRULES_ERROR_ENUM: crawlrules_result = 3;
pub const CRAWLRULES_ERROR_NOT_UTF8: crawlrules_result = 4;
pub const CRAWLRULES_ERROR_TIME: crawlrules_result = 5;
pub const CRAWLRULES_ERROR_INDEX: crawlrules_result = 6;
pub const CRAWLRULES_ERROR_NO_STATUS: crawlrules_result = 7;
pub const CRAWLRULES_ERROR_STATUS: crawlrules_result = 8;
pub const CRAWLRULES_ERROR_NO_SCHEME: crawlrules_result = 9;
pub const CRAWLRULES_ERROR_URL: crawlrules_result = 10;
pub const CRAWLRULES_ERROR_URL_TOO_LONG: crawlrules_result = 11;
pub const CRAWLRULES_ERROR_UNKNOWN_ERROR: crawlrules_result = 12;
pub const CRAWLRULES_ERROR_NOT_THE_SITE: crawlrules_result = 13;
pub const CRAWLRULES_ERROR_MISSING_BODY: crawlrules_result = 14;
pub const CRAWLRULES_ERROR_OUT_OF_ORDER: crawlrules_result = 15;
pub const CRAWLRULES_ERROR_SAVED_DATA: crawlrules_result = 16;
pub const CRAWLRULES_ERROR_BUSY: crawlrules_result = 17;
pub const CRAWLRULES_ERROR_PANIC: crawlrules_result = 18;

/// The cause behind a result, as a static string that is NUL-terminated.
#[unsafe(no_mangle)]
pub extern "C" fn crawlrules_result_message(result: crawlrules_result) -> *const c_char {
    let message = match result {
        CRAWLRULES_OK => c"success",
        CRAWLRULES_ERROR_NULL => c"a pointer that must not be NULL is NULL",
        CRAWLRULES_ERROR_ARGUMENT => c"an argument is out of range: an empty or overlong crawler name, a negative wait, a bad address or length, or a response that was not zeroed",
        CRAWLRULES_ERROR_ENUM => c"an enum or flag has no such value",
        CRAWLRULES_ERROR_NOT_UTF8 => c"a name is not UTF-8",
        CRAWLRULES_ERROR_TIME => c"a time is NaN or infinite",
        CRAWLRULES_ERROR_INDEX => c"an index is past the end",
        CRAWLRULES_ERROR_NO_STATUS => c"status 0 means that no response arrived: pass the client's error to crawlrules_classify_error",
        CRAWLRULES_ERROR_STATUS => c"the status is outside 100 to 999",
        CRAWLRULES_ERROR_NO_SCHEME => c"the URL has no scheme: start it with http:// or https://",
        CRAWLRULES_ERROR_URL => c"the URL is not a valid http or https URL",
        CRAWLRULES_ERROR_URL_TOO_LONG => c"the URL is over the limit of 16 KiB",
        CRAWLRULES_ERROR_UNKNOWN_ERROR => c"the error is not a known network error, so it is not held against the site",
        CRAWLRULES_ERROR_NOT_THE_SITE => c"the error is a fault on the crawler's side, not the site's",
        CRAWLRULES_ERROR_MISSING_BODY => c"a 2xx response for robots.txt needs its body",
        CRAWLRULES_ERROR_OUT_OF_ORDER => c"the call does not fit the object's state, such as a response with no fetch under way",
        CRAWLRULES_ERROR_SAVED_DATA => c"the saved data is damaged, or is of another kind, crawler or format version",
        CRAWLRULES_ERROR_BUSY => c"another thread is using the handle",
        CRAWLRULES_ERROR_PANIC => c"an internal error, which is a bug in crawlrules",
        _ => c"no such result",
    };
    message.as_ptr()
}

pub(crate) struct Refusal(pub crawlrules_result);

impl From<Error> for Refusal {
    #[cold]
    fn from(error: Error) -> Self {
        Self(match error {
            Error::NoStatus => CRAWLRULES_ERROR_NO_STATUS,
            Error::BadStatus(_) => CRAWLRULES_ERROR_STATUS,
            Error::MissingScheme(_) => CRAWLRULES_ERROR_NO_SCHEME,
            Error::BadUrl { .. } => CRAWLRULES_ERROR_URL,
            Error::UrlTooLong(_) => CRAWLRULES_ERROR_URL_TOO_LONG,
            Error::UnknownError(_) => CRAWLRULES_ERROR_UNKNOWN_ERROR,
            Error::NotTheSite(_) => CRAWLRULES_ERROR_NOT_THE_SITE,
            Error::MissingRobotsBody => CRAWLRULES_ERROR_MISSING_BODY,
            Error::OutOfOrder(_) => CRAWLRULES_ERROR_OUT_OF_ORDER,
            Error::BadSavedData(_) => CRAWLRULES_ERROR_SAVED_DATA,
            _ => CRAWLRULES_ERROR_ARGUMENT,
        })
    }
}
