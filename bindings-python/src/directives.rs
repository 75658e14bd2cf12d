//! A page's robots directives.

use crawlrules_core as core;
use crawlrules_core::{ImagePreview, Time};
use pyo3::prelude::*;

use crate::by_value::by_value;
use crate::results::Member;

/// What a page's robots meta tags and X-Robots-Tag headers ask of one crawler.
#[pyclass(frozen, get_all, new = "from_fields", module = "crawlrules")]
pub struct Directives {
    /// Keep the page out of results.
    noindex: bool,
    /// Do not follow its links.
    nofollow: bool,
    /// Show no text snippet or video preview.
    nosnippet: bool,
    /// Do not index its images.
    noimageindex: bool,
    /// Offer no translation.
    notranslate: bool,
    /// Despite noindex, its content may be indexed where another page embeds it.
    indexifembedded: bool,
    /// The longest snippet in characters; -1 is no limit.
    max_snippet: Option<i32>,
    /// The largest image preview.
    max_image_preview: Option<Member<ImagePreview>>,
    /// The longest video preview in seconds; -1 is no limit.
    max_video_preview: Option<i32>,
    /// When the page leaves the results, in Unix seconds.
    unavailable_after: Option<f64>,
}

by_value!(
    Directives,
    [
        "noindex",
        "nofollow",
        "nosnippet",
        "noimageindex",
        "notranslate",
        "indexifembedded",
        "max_snippet",
        "max_image_preview",
        "max_video_preview",
        "unavailable_after"
    ]
);

impl From<&core::Directives> for Directives {
    fn from(directives: &core::Directives) -> Self {
        Self {
            noindex: directives.noindex,
            nofollow: directives.nofollow,
            nosnippet: directives.nosnippet,
            noimageindex: directives.noimageindex,
            notranslate: directives.notranslate,
            indexifembedded: directives.indexifembedded,
            max_snippet: directives.max_snippet,
            max_image_preview: directives.max_image_preview.map(Member),
            max_video_preview: directives.max_video_preview,
            unavailable_after: directives.unavailable_after.map(Time::seconds),
        }
    }
}
