//! Our estimate of whether a page is a soft 404. Google publishes no detail of its own.
//!
//! A false alarm is the worse mistake, so a page is flagged only if it has little text of its own,
//! a prominent sentence of it says next to nothing but that there is an error, and nothing in it
//! reads as an explanation of errors in general.

use alloc::{format, string::String};

use super::error_phrases::{self, Claim};
use super::text::{PageText, Role};
use crate::Rule;
use crate::error::excerpt;

/// Up to this length, a page is little more than one message.
const BARE_PAGE: usize = 200;
const SHORT_PAGE: usize = 700;

pub(super) fn estimate(page: &PageText) -> Option<(Rule, String)> {
    if page.is_substantial() {
        return None;
    }
    let (place, message) = match error_message(page) {
        Some(found) => found,
        // Scripts may fill an app's shell.
        None if page.shows_something || page.has_script => return None,
        None => return Some((Rule::BlankPage, "the page has no text, media or script".into())),
    };
    let explains = || {
        page.blocks
            .iter()
            .map(|(_, text)| text)
            .chain([&page.title])
            .any(|text| error_phrases::explains(text))
    };
    (!explains()).then(|| (Rule::ErrorMessage, format!("the {place} says {:?}", excerpt(message))))
}

fn error_message(page: &PageText) -> Option<(&'static str, &str)> {
    let is_short = page.length <= SHORT_PAGE;
    let is_bare = page.length <= BARE_PAGE;
    let title = error_phrases::claim(&page.title);
    if title >= Claim::Error || title == Claim::Hint && is_bare && error_phrases::is_one_part(&page.title) {
        return Some(("title", &page.title));
    }
    let has_main_heading = page.blocks.iter().any(|(role, _)| *role == Role::MainHeading);
    let first_heading = page.blocks.iter().position(|(role, _)| *role != Role::Body);
    let mut hinted = title == Claim::Hint;
    page.blocks.iter().enumerate().find_map(|(position, (role, text))| {
        let is_headline = *role == Role::MainHeading || !has_main_heading && Some(position) == first_heading;
        if !(is_headline || is_short || hinted || *role == Role::Heading) {
            return None;
        }
        let decides = match error_phrases::claim(text) {
            Claim::Nothing => false,
            Claim::Hint => {
                let confirms = hinted && is_headline && is_short;
                hinted |= is_headline;
                confirms
                    || is_bare
                        && !page.has_script
                        && (page.blocks.len() == 1 || is_headline && page.title.is_empty())
            }
            Claim::Error => is_headline || hinted || is_bare && !has_main_heading && !page.has_script,
            Claim::PageMissing => true,
        };
        decides.then_some((if *role == Role::Body { "text" } else { "heading" }, text.as_str()))
    })
}
