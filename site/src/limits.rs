//! Every limit of these jobs. The core has its own.

/// One line of a log or a URL list. A longer one is reported and skipped.
pub const LINE_BYTES: usize = 1 << 20;
/// One line of JSON Lines, in which advertools puts a page's whole text.
pub const JSON_LINE_BYTES: usize = 32 << 20;
/// A line this long means that the input has no lines, so reading stops.
pub const ENDLESS_LINE_BYTES: usize = 256 << 20;
/// A robots.txt or IP range file.
pub const SMALL_FILE_BYTES: usize = 32 << 20;
/// A CSV, TSV or xlsx file once unpacked. It is held in memory.
pub const TABLE_BYTES: usize = 2 << 30;
/// Rows of an export or a URL list, and distinct URLs of a log.
pub const URLS: usize = 50_000_000;
/// Rows that are searched for the header.
pub const HEADER_ROWS: usize = 50;
/// How many times over a CSV file may be read again, going back after quotes that were left open.
pub const REREADS: usize = 8;
/// Records in the HTML report, which a browser has to hold.
pub const HTML_RECORDS: usize = 20_000;
/// Requests that `check` has under way at once.
pub const CONCURRENCY: usize = 256;
/// Seconds for one request of `check`.
pub const TIMEOUT_SECONDS: f64 = 3600.0;
/// Lines at the start of a file that may fail to parse before it is refused as not a log.
pub const LINES_BEFORE_A_REQUEST: u64 = 1000;
