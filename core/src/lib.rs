//! What Googlebot does with a status, a redirect, a robots.txt file or a network error.
//!
//! The crate does no I/O and reads no clock. A [`Visit`] says what to fetch, and the caller
//! reports what came back.
//!
//! ```
//! use crawlrules_core::{Crawler, FetchKind, Outcome, Response, Step, Time};
//!
//! let crawler = Crawler::new("Googlebot", None)?;
//! let mut visit = crawler.visit("https://example.com/cart")?;
//! let now = Time::from_seconds(1_800_000_000.0)?;
//! while let Step::Fetch(fetch) = visit.next(now) {
//!     assert_eq!(fetch.kind, FetchKind::Robots);
//!     visit.respond(now, &Response::new(200).with_body(b"User-agent: *\nDisallow: /cart"))?;
//! }
//! assert_eq!(visit.verdict().unwrap().outcome(), Outcome::Blocked);
//! # Ok::<(), crawlrules_core::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod address;
mod agent;
mod ascii;
mod client_errors;
mod crawler;
mod dates;
mod error;
mod history;
mod http_url;
pub mod limits;
mod lock;
mod names;
mod origin;
mod outage;
mod pace;
mod page;
mod profile;
mod recorded;
mod redirect;
mod request;
mod response;
mod robots;
mod robots_cache;
mod rules;
mod saved;
mod simd;
mod time;
mod verdict;
mod visit;

pub use address::{is_public_address, parse_address};
pub use agent::Agent;
pub use client_errors::{ClientError, ErrorLink};
pub use crawler::Crawler;
pub use error::Error;
pub use history::{History, Standing, UrlStatus};
pub use http_url::{HttpUrl, robots_url};
pub use names::*;
pub use pace::Pace;
pub use page::{Directives, classify_response};
pub use recorded::{Recorded, Unjudged, classify_recorded};
pub use redirect::{Hop, RedirectChain};
pub use request::may_send_header;
pub use response::{Header, Response, header_bytes};
pub use robots::{Explanation, Extras, Finding, Flip, RequestRate, Robots, TimeWindow, diff, lint};
pub use robots_cache::RobotsCache;
pub use rules::Rule;
pub use time::Time;
pub use verdict::{Details, Verdict, classify};
pub use visit::{Fetch, Step, Visit, VisitOptions};

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The `User-Agent` that fetchers send unless the user sets one. It never poses as Googlebot.
pub const USER_AGENT: &str = concat!("crawlrules/", env!("CARGO_PKG_VERSION"));
