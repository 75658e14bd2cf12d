//! Lines and fields, read as Google's open-source parser reads them. The matcher and lint share this.

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::limits::{ROBOTS_BYTES, ROBOTS_LINE_BYTES};
use crate::simd::find_lane_ahead;

/// The part of a file that counts: its first 500 KiB, less a line that the limit cuts (inferred).
pub(super) fn within_limit(body: &[u8]) -> &[u8] {
    if body.len() <= ROBOTS_BYTES { body } else { whole_lines(&body[..ROBOTS_BYTES]) }
}

fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1)]
}

pub(super) fn is_utf16(body: &[u8]) -> bool {
    matches!(body, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// The text that counts, as UTF-8 if the file is UTF-16 and `decode_utf16` is set.
pub(super) fn readable(body: &[u8], decode_utf16: bool) -> Cow<'_, [u8]> {
    if !(decode_utf16 && is_utf16(body)) {
        return Cow::Borrowed(within_limit(body));
    }
    let unit = if body[0] == 0xff { u16::from_le_bytes } else { u16::from_be_bytes };
    let units: Vec<_> =
        body[2..body.len().min(ROBOTS_BYTES)].as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    let mut text = String::from_utf16_lossy(&units).into_bytes();
    if body.len() > ROBOTS_BYTES {
        text.truncate(whole_lines(&text).len());
    }
    Cow::Owned(text)
}

/// One line, up to its comment.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: u32,
    pub text: &'a [u8],
    /// Whether the line limit cut it.
    pub is_cut: bool,
}

pub(super) struct Lines<'a> {
    body: &'a [u8],
    at: usize,
    number: u32,
}

impl<'a> Lines<'a> {
    pub fn new(body: &'a [u8]) -> Self {
        // Google skips even part of a byte order mark.
        let at = body.iter().zip([0xef, 0xbb, 0xbf]).take_while(|(found, mark)| *found == mark).count();
        Self { body, at, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        let (body, start) = (self.body, self.at);
        if start >= body.len() {
            return None;
        }
        // Google's parser holds a line as a C string, so a NUL ends it as a comment would.
        let text_end = find_lane_ahead(body, start, |b| b.is(b'\n') | b.is(b'\r') | b.is(b'#') | b.is(0));
        let mut end = text_end;
        // A NUL stops this search too, so it may take more than one.
        while matches!(body.get(end), Some(b'#' | 0)) {
            end = find_lane_ahead(body, end + 1, |b| b.is(b'\n') | b.is(b'\r') | b.is(0));
        }
        self.at = end + 1 + usize::from(body.get(end..end + 2) == Some(b"\r\n"));
        self.number += 1;
        let kept_end = text_end.min(start + ROBOTS_LINE_BYTES);
        Some(Line { number: self.number, text: &body[start..kept_end], is_cut: kept_end < text_end })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    UserAgent,
    Allow,
    Disallow,
    Sitemap,
    CrawlDelay,
    Other,
}

/// Every spelling that counts, each as a prefix of the key. The right one is first for each field.
pub(super) const SPELLINGS: &[(&str, Field)] = &[
    ("user-agent", Field::UserAgent),
    ("allow", Field::Allow),
    ("disallow", Field::Disallow),
    ("sitemap", Field::Sitemap),
    ("crawl-delay", Field::CrawlDelay),
    ("useragent", Field::UserAgent),
    ("user agent", Field::UserAgent),
    ("dissallow", Field::Disallow),
    ("dissalow", Field::Disallow),
    ("disalow", Field::Disallow),
    ("diasllow", Field::Disallow),
    ("disallaw", Field::Disallow),
    ("site-map", Field::Sitemap),
];

/// A line that has a key and a value.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub field: Field,
    pub key: &'a [u8],
    pub value: &'a [u8],
}

impl<'a> Line<'a> {
    #[inline(always)]
    pub fn record(&self) -> Option<Record<'a>> {
        let text = self.text;
        // Nearly every line starts in one of these ways.
        let (field, colon) = match text {
            [] => return None,
            _ if text.starts_with(b"Disallow:") => (Field::Disallow, 8),
            _ if text.starts_with(b"User-agent:") => (Field::UserAgent, 10),
            _ if text.starts_with(b"Allow:") => (Field::Allow, 5),
            _ => return any_record(text),
        };
        Some(Record { field, key: &text[..colon], value: trim(&text[colon + 1..]) })
    }

    /// Whether this can only be a rule or a field that nothing reads, so that another group may skip it.
    #[inline(always)]
    pub fn is_at_most_a_rule(&self) -> bool {
        self.text.first().is_none_or(|first| matches!(first | 0x20, b'd' | b'a'))
    }
}

fn any_record(text: &[u8]) -> Option<Record<'_>> {
    let text = trim(text);
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
    let separator = memchr::memchr(b':', text).or_else(|| {
        // White space stands in for a forgotten colon, if the line has exactly two words.
        let gap = text.iter().position(is_blank)?;
        (!text[gap..].iter().skip_while(|byte| is_blank(byte)).any(is_blank)).then_some(gap)
    })?;
    let key = trim(&text[..separator]);
    let spelling = SPELLINGS.iter().find(|(spelling, _)| starts_with_ignoring_case(key, spelling));
    let field = spelling.map_or(Field::Other, |&(_, field)| field);
    (!key.is_empty()).then(|| Record { field, key, value: trim(&text[separator + 1..]) })
}

#[inline]
pub(super) fn starts_with_ignoring_case(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Unlike `trim_ascii`, Google also strips the vertical tab.
#[inline(always)]
pub(super) fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t'..=b'\r', rest @ ..] = text {
        text = rest;
    }
    while let [rest @ .., b' ' | b'\t'..=b'\r'] = text {
        text = rest;
    }
    text
}
