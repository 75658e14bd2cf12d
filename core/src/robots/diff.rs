//! Which answers change between two versions of a file.

use alloc::{string::String, vec::Vec};

use serde::Serialize;

use super::{Explanation, Robots};
use crate::{Error, Profile};

/// One answer that the new file reverses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Flip {
    /// The URL, as given.
    pub url: String,
    /// The crawler, as given.
    pub agent: String,
    /// The old file's answer and line.
    pub before: Explanation,
    /// The new file's answer and line.
    pub after: Explanation,
}

/// The answers that differ between two files, by crawler and then in the order of `urls`.
pub fn diff(
    old: &[u8],
    new: &[u8],
    urls: &[impl AsRef<str>],
    agents: &[impl AsRef<str>],
    profile: Option<Profile>,
) -> Result<Vec<Flip>, Error> {
    let mut flips = Vec::new();
    for agent in agents.iter().map(AsRef::as_ref) {
        let (old, new) = (Robots::new(old, agent, profile)?, Robots::new(new, agent, profile)?);
        for url in urls.iter().map(AsRef::as_ref) {
            if old.allowed(url)? != new.allowed(url)? {
                let (before, after) = (old.explain(url)?, new.explain(url)?);
                flips.push(Flip { url: url.into(), agent: agent.into(), before, after });
            }
        }
    }
    Ok(flips)
}
