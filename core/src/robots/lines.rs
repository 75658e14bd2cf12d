//! Lines and fields, read as Google's open-source parser reads them. The matcher and lint share this.

use alloc::{borrow::Cow, string::String, vec::Vec};
use core::ops::Range;

use super::line_ends::LineSpans;
use crate::ascii::starts_with_ignoring_case;
use crate::limits::{ROBOTS_BYTES, ROBOTS_LINE_BYTES};
use crate::simd::*;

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

/// A line as it is in the file, less its line end.
pub(super) struct RawLine<'a> {
    body: &'a [u8],
    span: Range<usize>,
    /// From 1.
    pub number: u32,
}

#[inline(always)]
pub(super) fn raw_lines(body: &[u8]) -> RawLines<'_> {
    // Google skips even part of a byte order mark.
    let start = body.iter().zip([0xef, 0xbb, 0xbf]).take_while(|(found, mark)| *found == mark).count();
    RawLines { body, spans: LineSpans::new(body, start), number: 0 }
}

pub(super) struct RawLines<'a> {
    body: &'a [u8],
    spans: LineSpans<'a>,
    number: u32,
}

impl<'a> Iterator for RawLines<'a> {
    type Item = RawLine<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<RawLine<'a>> {
        self.number += 1;
        Some(RawLine { body: self.body, span: self.spans.next()?, number: self.number })
    }
}

pub(super) fn lines(body: &[u8]) -> impl Iterator<Item = Line<'_>> {
    raw_lines(body).map(|line| vectorised!(simd => line.before_comment(simd)))
}

impl<'a> RawLine<'a> {
    #[inline(always)]
    pub fn before_comment<S: Simd>(&self, simd: S) -> Line<'a> {
        let start = self.span.start;
        let text_end = text_end(simd, self.body, start);
        let kept_end = text_end.min(start + ROBOTS_LINE_BYTES);
        Line { number: self.number, text: &self.body[start..kept_end], is_cut: kept_end < text_end }
    }

    /// For a line that starts as most rules do: whether it allows, and where the rest of it is. That is its
    /// pattern only if it is short, and has no white space, `#` or NUL.
    #[inline(always)]
    pub fn tidy_rule(&self) -> Option<(bool, Range<usize>)> {
        let Range { start, end } = self.span;
        let (allows, key) = match self.body.get(start..start + "Disallow: ".len())? {
            text if text.starts_with(b"Disallow: ") => (false, "Disallow: "),
            text if text.starts_with(b"Allow: ") => (true, "Allow: "),
            text if text.starts_with(b"Disallow:") => (false, "Disallow:"),
            _ => return None,
        };
        Some((allows, start + key.len()..end))
    }

    /// Whether there is nothing before its comment.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        matches!(self.body.get(self.span.start), None | Some(b'#' | b'\n' | b'\r'))
    }
}

/// Google's parser holds a line as a C string, so a NUL ends it as a comment would.
#[inline(always)]
fn text_end<S: Simd>(simd: S, body: &[u8], mut at: usize) -> usize {
    loop {
        let block = Block::load(simd, body, at);
        match (block.is(b'#') | block.is(0) | block.is(b'\n') | block.is(b'\r')).to_bitmask() {
            0 => at += WIDTH,
            ends => return at + ends.trailing_zeros() as usize,
        }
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
            _ if text.starts_with(b"User-agent:") || text.starts_with(b"User-Agent:") => {
                (Field::UserAgent, 10)
            }
            _ if text.starts_with(b"Allow:") => (Field::Allow, 5),
            _ if text.starts_with(b"Sitemap:") => (Field::Sitemap, 7),
            _ => return any_record(text),
        };
        let value_start = colon + 1 + usize::from(text.get(colon + 1) == Some(&b' '));
        Some(Record { field, key: &text[..colon], value: trim(&text[value_start..]) })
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
    let initial = key.first()?.to_ascii_lowercase();
    let spelling = SPELLINGS
        .iter()
        .find(|(spelling, _)| spelling.as_bytes()[0] == initial && starts_with_ignoring_case(key, spelling));
    let field = spelling.map_or(Field::Other, |&(_, field)| field);
    Some(Record { field, key, value: trim(&text[separator + 1..]) })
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
