//! Redirect chains, rebuilt by joining each target to the row of that URL.

use crawlrules_core::{FetchKind, HttpUrl, Outcome, RedirectChain, Verdict};
use foldhash::{HashMap, HashMapExt};

use super::row::Row;
use super::rules::SiteRules;

pub struct Chain {
    pub hops: usize,
    pub final_url: HttpUrl,
    /// `None` if the export has no answer for the last URL.
    pub last: Option<Verdict>,
}

/// The first verdict on each URL.
pub fn by_url(rows: &[Row]) -> HashMap<&str, &Verdict> {
    let mut verdicts = HashMap::with_capacity(rows.len());
    verdicts.extend(rows.iter().rev().filter_map(|row| Some((row.url_text(), row.verdict.as_ref()?))));
    verdicts
}

/// The chain from a row, if it redirects.
pub fn follow(
    row: &Row,
    verdicts: &HashMap<&str, &Verdict>,
    rules: Option<&SiteRules>,
) -> Option<Box<Chain>> {
    let first = row.verdict.as_ref().filter(|verdict| verdict.outcome() == Outcome::Redirect)?;
    let mut chain = RedirectChain::new(row.url.clone().ok()?, FetchKind::Page);
    let mut last = Some(first.clone());
    while let Some(redirect) = last.take_if(|verdict| verdict.outcome() == Outcome::Redirect) {
        let Some(Ok(target)) = redirect.details().target.as_ref().map(HttpUrl::parse) else { break };
        let step = chain.follow_to(redirect, target);
        last = if step.outcome() == Outcome::Redirect {
            let listed = verdicts.get(chain.url().as_str()).copied().cloned();
            listed.or_else(|| rules?.objection(chain.url()))
        } else {
            Some(step)
        };
    }
    let last = last.map(|verdict| chain.conclude(verdict));
    Some(Box::new(Chain { hops: chain.hops().len(), final_url: chain.url().clone(), last }))
}
