//! The rules of robots meta tags and `X-Robots-Tag`. They add up, and the stricter wins.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use crate::dates::parse_date;
use crate::{Agent, ImagePreview, Time};

/// What a page asks of one crawler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Directives {
    /// Keep the page out of results. `none` sets this and `nofollow`.
    pub noindex: bool,
    /// Do not follow its links.
    pub nofollow: bool,
    /// Show no text snippet or video preview. `max-snippet:0` sets this too.
    pub nosnippet: bool,
    /// Do not index its images.
    pub noimageindex: bool,
    /// Offer no translation.
    pub notranslate: bool,
    /// Despite `noindex`, its content may be indexed where another page embeds it.
    pub indexifembedded: bool,
    /// The longest snippet in characters; -1 is no limit.
    pub max_snippet: Option<i32>,
    /// The largest image preview.
    pub max_image_preview: Option<ImagePreview>,
    /// The longest video preview in seconds; -1 is no limit.
    pub max_video_preview: Option<i32>,
    /// When the page leaves the results.
    pub unavailable_after: Option<Time>,
}

/// Inferred: rules that are separated by spaces or semicolons count, as their author meant.
const SEPARATORS: [char; 4] = [' ', ';', '\t', '\n'];
const RULES_WITH_VALUES: [&str; 4] =
    ["max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"];

impl Directives {
    pub(crate) const NONE: Self = Self {
        noindex: false,
        nofollow: false,
        nosnippet: false,
        noimageindex: false,
        notranslate: false,
        indexifembedded: false,
        max_snippet: None,
        max_image_preview: None,
        max_video_preview: None,
        unavailable_after: None,
    };

    /// Reads one `X-Robots-Tag`. A crawler's name governs the rules up to the next name (inferred).
    pub(super) fn read_header(&mut self, value: &[u8], agent: &Agent) {
        let mut applies = true;
        for (mut item, following) in items(&String::from_utf8_lossy(value)) {
            if let Some((name, rules)) =
                item.split_once(':').filter(|(name, _)| is_crawler_name(name.trim_end()))
            {
                let name = name.trim_end();
                applies =
                    agent.answers_to(name.as_bytes()) || name == "*" || name.eq_ignore_ascii_case("robots");
                item = rules.trim_start();
            }
            if applies {
                self.apply(item, following);
            }
        }
    }

    /// Reads the `content` of a meta tag that is addressed to the crawler.
    #[cfg(feature = "html")]
    pub(super) fn read_meta(&mut self, content: &[u8]) {
        items(&String::from_utf8_lossy(content)).for_each(|(item, following)| self.apply(item, following));
    }

    fn apply(&mut self, mut item: &str, following: Option<&str>) {
        while let Some((before, after)) = item.split_once(':') {
            let (flags, name) = split_last_word(before.trim_end());
            self.set_each(flags);
            let after = after.trim_start();
            let (value, rest) = after.split_once(SEPARATORS).unwrap_or((after, ""));
            match name.to_ascii_lowercase().as_str() {
                "max-snippet" => {
                    self.max_snippet = stricter(self.max_snippet, value);
                    self.nosnippet |= self.max_snippet == Some(0);
                }
                "max-video-preview" => self.max_video_preview = stricter(self.max_video_preview, value),
                "max-image-preview" => {
                    self.max_image_preview = self.max_image_preview.into_iter().chain(value.parse()).min()
                }
                "unavailable_after" => {
                    // The comma after a weekday looks like the end of the rule.
                    let is_weekday = after.bytes().all(|byte| byte.is_ascii_alphabetic());
                    let date = if is_weekday { following } else { Some(after) }.and_then(parse_date);
                    self.unavailable_after = self.unavailable_after.into_iter().chain(date).min();
                    return;
                }
                // What follows any other name may be meant for another crawler.
                _ => return,
            }
            item = rest;
        }
        self.set_each(item);
    }

    fn set_each(&mut self, flags: &str) {
        flags.split(SEPARATORS).for_each(|flag| self.set(flag));
    }

    fn set(&mut self, flag: &str) {
        let is = |name: &str| flag.eq_ignore_ascii_case(name);
        self.noindex |= is("noindex") || is("none");
        self.nofollow |= is("nofollow") || is("none");
        self.nosnippet |= is("nosnippet");
        self.noimageindex |= is("noimageindex");
        self.notranslate |= is("notranslate");
        self.indexifembedded |= is("indexifembedded");
    }
}

/// Each item of a list, with the one after it.
fn items(list: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut items = list.split(',').map(str::trim).peekable();
    core::iter::from_fn(move || Some((items.next()?, items.peek().copied())))
}

/// Tells `otherbot:` from a rule's name, and from the hour of a date that a comma split.
fn is_crawler_name(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_digit())
        && !RULES_WITH_VALUES.iter().any(|rule| rule.eq_ignore_ascii_case(split_last_word(name).1))
}

fn split_last_word(text: &str) -> (&str, &str) {
    text.rsplit_once(SEPARATORS).unwrap_or(("", text))
}

fn stricter(limit: Option<i32>, value: &str) -> Option<i32> {
    let stated = value.parse().ok().filter(|&limit| limit >= -1);
    // As an unsigned number, -1 is the largest.
    limit.into_iter().chain(stated).min_by_key(|&limit| limit as u32)
}
