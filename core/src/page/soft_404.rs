//! Our estimate of whether a page is a soft 404. Google publishes no detail of its own.
//!
//! A false alarm is the worse mistake, so a page is flagged only if it has little text of its own,
//! nothing in it explains errors in general, and either a prominent sentence says next to nothing but
//! that there is an error, or the text as a whole has the shape of an error message.

use alloc::{format, string::String};

use super::error_phrases::{self, Claim, Kinds};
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
    let kinds = || Kinds::of(page.blocks.iter().map(|(_, text)| text.as_str()).chain([page.title.as_str()]));
    let evidence = match error_message(page) {
        Some((place, message)) => {
            (!kinds().explains_errors()).then(|| format!("the {place} says {:?}", excerpt(message)))
        }
        None if page.length <= SHORT_PAGE => error_moves(page, kinds()),
        None => None,
    };
    match evidence {
        Some(evidence) => Some((Rule::ErrorMessage, evidence)),
        // Scripts may fill an app's shell.
        None if page.shows_something || page.has_script => None,
        None => Some((Rule::BlankPage, "the page has no text, media or script".into())),
    }
}

/// However it is worded, an error message names a fault, apologises, says what to do and gives a reference.
fn error_moves(page: &PageText, kinds: Kinds) -> Option<String> {
    if kinds.explains_errors() || page.has_script && kinds.suggests_app_shell() {
        return None;
    }
    // A form keeps such messages ready, and a page with a headline has a subject of its own.
    let needed = 2 + usize::from(page.has_main_heading()) + usize::from(page.has_form);
    let moves = kinds.moves();
    (moves.len() >= needed).then(|| format!("the page has little text, which {}", moves.join(" and ")))
}

fn error_message(page: &PageText) -> Option<(&'static str, &str)> {
    let is_short = page.length <= SHORT_PAGE;
    let is_bare = page.length <= BARE_PAGE;
    let title = error_phrases::claim(&page.title);
    let title_stands_alone = (is_bare || !page.has_main_heading()) && error_phrases::is_one_part(&page.title);
    if title >= Claim::Error || title == Claim::Hint && title_stands_alone {
        return Some(("title", &page.title));
    }
    let main_heading = page.blocks.iter().position(|(role, _)| *role == Role::MainHeading);
    let has_main_heading = main_heading.is_some();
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
            // Further down a page that has its own subject, it is more likely a quotation.
            Claim::PageMissing => {
                *role != Role::Body || main_heading.is_none_or(|heading| position <= heading + 2)
            }
        };
        decides.then_some((if *role == Role::Body { "text" } else { "heading" }, text.as_str()))
    })
}
