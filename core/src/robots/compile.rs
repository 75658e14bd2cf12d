//! The one pass that turns a file into a [`Robots`].

use alloc::vec::Vec;

use percent_encoding::{CONTROLS, percent_encode};

use super::builder::Builder;
use super::groups::{Bearing, Groups};
use super::lines::{self, Field};
use super::pile::Pile;
use super::{Robots, Unread, extras};
use crate::simd::*;
use crate::{Agent, Profile};

/// Enough for most files. These piles stay small, as an engine may call from a coroutine with little stack.
const SITEMAP_ROOM: usize = 512;

pub(super) fn compile(body: &[u8], agent: &Agent, profile: Profile) -> Robots {
    vectorised!(simd => compile_with(simd, body, agent, profile))
}

#[inline(always)]
fn compile_with<S: Simd>(simd: S, body: &[u8], agent: &Agent, profile: Profile) -> Robots {
    let policy = profile.policy();
    let text = lines::readable(body, policy.decodes_utf16);
    let text = &*text;
    let mut groups = Groups::new(agent);
    let mut rules = Builder::new(policy);
    let mut sitemaps = Pile::<u8, SITEMAP_ROOM>::new();
    let mut crawl_delay = None::<f64>;
    for line in lines::raw_lines(text) {
        if let Some((allows, rest)) = line.tidy_rule() {
            groups.read_rule();
            if !groups.in_own_group()
                || rules.add_if_ordinary(
                    Block::load(simd, text, rest.start),
                    rest.end - rest.start,
                    allows,
                    line.number,
                )
            {
                continue;
            }
        } else if line.is_empty() {
            continue;
        }
        let Some(record) = line.before_comment(simd).record() else { continue };
        match (groups.read(&record), record.field) {
            (Bearing::Applies, Field::Allow | Field::Disallow) => {
                let (pattern, allows) = (record.value, record.field == Field::Allow);
                let head = Block::load(simd, text, pattern.as_ptr().addr() - text.as_ptr().addr());
                if !rules.add_if_ordinary(head, pattern.len(), allows, line.number) {
                    rules.add(pattern, allows, line.number);
                }
            }
            (Bearing::Applies, Field::CrawlDelay) => {
                crawl_delay = crawl_delay.into_iter().chain(extras::decimal(record.value)).reduce(f64::max);
            }
            (Bearing::Supersedes, _) => {
                rules.clear();
                crawl_delay = None;
            }
            (_, Field::Sitemap) if !record.value.is_empty() => add_sitemap(&mut sitemaps, record.value),
            _ => {}
        }
    }
    let unread = if agent.obeys_robots() {
        (lines::is_utf16(body) && !policy.decodes_utf16).then_some(Unread::Utf16)
    } else {
        rules.clear();
        crawl_delay = None;
        Some(Unread::IgnoredByCrawler)
    };
    let mut sitemap_lines = Vec::with_capacity(sitemaps.len());
    sitemaps.copy_to(&mut sitemap_lines);
    Robots {
        matcher: rules.finish(),
        sitemaps: sitemap_lines.into(),
        crawl_delay,
        profile,
        verbatim: false,
        unread,
    }
}

#[inline(always)]
fn add_sitemap(lines: &mut Pile<u8, SITEMAP_ROOM>, value: &[u8]) {
    if value.is_ascii() || str::from_utf8(value).is_ok() {
        lines.extend_by(value, value.len());
    } else {
        percent_encode(value, CONTROLS).for_each(|part| lines.extend_by(part.as_bytes(), part.len()));
    }
    lines.push(b'\n');
}
