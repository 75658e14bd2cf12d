//! Findings that come from asking the matcher what Googlebot may fetch.

use alloc::collections::BTreeSet;
use alloc::{format, vec::Vec};

use super::{Findings, quoted};
use crate::LintCode::{AssetsBlocked, SiteBlocked};
use crate::Severity::{Error, Warning};
use crate::{Agent, Robots};

/// Pages that stand for the whole site.
const ANY_PAGES: [&str; 3] = ["/", "/q7x", "/k3z/w9.html"];
/// Where sites commonly keep what their pages need to render.
const ASSETS: &str = "/css/main.css /js/main.js /javascript/main.js /scripts/main.js /styles/main.css \
    /assets/main.css /assets/main.js /static/main.css /static/main.js /_next/static/main.js /_nuxt/main.js \
    /wp-includes/js/main.js /wp-content/themes/name/style.css /wp-content/plugins/name/main.js";

pub(super) fn check(text: &[u8], findings: &mut Findings) {
    let matcher = Robots::for_agent(text, &Agent::named("Googlebot"), None).matcher;
    let blocking_rule =
        |path: &str| Some(matcher.deciding_text(path.as_bytes())).filter(|entry| !entry.permits());

    if let Some(rules) = ANY_PAGES.into_iter().map(blocking_rule).collect::<Option<Vec<_>>>() {
        let has_exceptions =
            matcher.stated().any(|entry| entry.is_allow() && !matcher.pattern(entry).is_empty());
        let (severity, message) = match has_exceptions {
            true => {
                (Warning, "Googlebot is blocked from the home page and all else that no Allow rule names.")
            }
            false => (Error, "Googlebot is blocked from the whole site."),
        };
        let fix = "Remove or narrow the rule, unless the site should stay out of search.";
        return findings.add(rules[1].line, SiteBlocked, severity, message, fix);
    }

    let mut reported = BTreeSet::new();
    for path in ASSETS.split(' ') {
        // `/a` matches `/assets/` only by chance, and the site may have no such directory.
        let ends_a_word = |pattern: &str| {
            let rest = path.strip_prefix(pattern.trim_end_matches('*')).unwrap_or_default();
            pattern.contains("/*") || pattern.ends_with('/') || !rest.starts_with(char::is_alphanumeric)
        };
        let rule = blocking_rule(path).filter(|rule| ends_a_word(matcher.pattern(rule)));
        let Some(rule) = rule.filter(|rule| reported.insert(rule.line)) else { continue };
        let pattern = quoted(matcher.pattern(rule).as_bytes());
        let message = format!(
            "{pattern} blocks files such as {path}, so Google may render pages without their CSS or JavaScript."
        );
        findings.add(
            rule.line,
            AssetsBlocked,
            Warning,
            message,
            "Allow the CSS and JavaScript that pages load.",
        );
    }
}
