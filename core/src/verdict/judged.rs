//! A verdict with the URL that it leads to.

use alloc::format;

use crate::{Details, HttpUrl, Outcome, Response, Rule, Verdict};

/// A verdict, and where it leads if it is a redirect.
pub(crate) struct Judged {
    pub verdict: Verdict,
    pub target: Option<HttpUrl>,
}

impl Judged {
    pub fn last(verdict: Verdict) -> Self {
        Self { verdict, target: None }
    }

    pub fn redirect(verdict: Verdict, target: HttpUrl) -> Self {
        let details = Details { target: Some(target.as_str().into()), ..verdict.details().clone() };
        Self { verdict: verdict.with_details(details), target: Some(target) }
    }

    /// Adds the target of a redirect status, or turns it into an error if there is none.
    pub fn by_location(url: &HttpUrl, verdict: Verdict, response: &Response<'_>) -> Self {
        if verdict.outcome() != Outcome::Redirect {
            return Self::last(verdict);
        }
        let evidence = match response.first("location") {
            None => "no Location header".into(),
            Some([]) => "an empty Location header".into(),
            Some(location) => match url.join(location) {
                Ok(target) => return Self::redirect(verdict, target),
                Err(error) => format!("Location: {error}"),
            },
        };
        Self::last(verdict.under(Rule::BadLocation).with_evidence(evidence))
    }
}
