//! What a response says: its status, its headers and, with the `html` feature, its body.

#[cfg(feature = "html")]
mod body;
mod directives;
#[cfg(feature = "html")]
mod error_phrases;
#[cfg(feature = "html")]
mod html;
mod link_header;
mod refresh;
mod signals;
#[cfg(feature = "html")]
mod soft_404;
#[cfg(feature = "html")]
mod text;

use alloc::string::String;

pub use directives::Directives;
use refresh::Refresh;
use signals::Signals;

use crate::verdict::judged::Judged;
use crate::{Agent, Details, Error, HttpUrl, Outcome, Profile, Response, Rule, Time, Verdict};

/// The verdict on one whole response from `url`, without following it or asking robots.txt.
pub fn classify_response(
    now: Time,
    url: &HttpUrl,
    response: &Response<'_>,
    agent: &Agent,
) -> Result<Verdict, Error> {
    Ok(judge(now, url, response, agent, agent.default_profile())?.verdict)
}

pub(crate) fn judge(
    now: Time,
    url: &HttpUrl,
    response: &Response<'_>,
    agent: &Agent,
    profile: Profile,
) -> Result<Judged, Error> {
    let verdict = response.page_verdict()?;
    // A 204 or 205 has no document to refresh or index.
    if verdict.outcome() != Outcome::Ok {
        return Ok(Judged::by_location(url, verdict, response));
    }
    if response.headers.is_empty() && response.body.is_none() {
        return Ok(Judged::last(verdict));
    }

    let mut signals = Signals::default();
    response.all("x-robots-tag").for_each(|value| signals.directives.read_header(value, agent));
    response.all("refresh").for_each(|value| signals.add_refresh(url, value));
    let links = response.all("link").flat_map(|header| link_header::canonicals(header, url));
    links.for_each(|link| signals.add_canonical(url, link));
    let mut size_limited = false;
    if let Some(body) = response.body {
        let limit = body_limit(response, agent);
        size_limited = body.len() >= limit;
        if body.trim_ascii().is_empty() {
            signals.soft_404 = Some((Rule::EmptyBody, "the body is empty".into()));
        } else {
            #[cfg(feature = "html")]
            body::read(&body[..body.len().min(limit)], response, url, agent, &mut signals);
        }
    }

    let Signals { directives, refresh, mut canonicals, soft_404, .. } = signals;
    let canonical_url = canonicals.pop().filter(|_| canonicals.is_empty()).map(String::from);
    let mut details = Details { canonical_url, directives, size_limited, ..Details::default() };
    if let Some(Refresh { seconds, target: Some(target) }) = refresh
        && target != *url
        && seconds <= profile.policy().longest_refresh
    {
        let rule = if seconds == 0 { Rule::InstantRefresh } else { Rule::DelayedRefresh };
        return Ok(Judged::redirect(verdict.under(rule).with_details(details), target));
    }
    let rule = match soft_404 {
        Some((rule, evidence)) => {
            details.evidence = Some(evidence);
            rule
        }
        None if directives.noindex => Rule::Noindex,
        None if directives.unavailable_after.is_some_and(|end| now > end) => Rule::Expired,
        None => verdict.rule(),
    };
    Ok(Judged::last(verdict.under(rule).with_details(details)))
}

/// Google counts the headers towards its size limit.
fn body_limit(response: &Response<'_>, agent: &Agent) -> usize {
    let header_bytes: usize =
        response.headers.iter().map(|(name, value)| name.len() + value.len() + ": \r\n".len()).sum();
    agent.size_limit(response.first("content-type")).saturating_sub(header_bytes)
}
