//! From an export's fields to each URL's own verdict.

use std::borrow::Cow;

use crawlrules_core::{
    Agent, HttpUrl, Outcome, Recorded, Response, Time, Unjudged, Verdict, classify_recorded,
    classify_response,
};

use super::export::{Field, Fields, Parsed, Unreadable};

/// advertools joins lists with this.
const LIST_SEPARATOR: &str = "@@";

pub struct Row {
    /// `None` for a URL that only `--urls` names.
    pub line: Option<u64>,
    /// The text as given, if it is not a URL.
    pub url: Result<HttpUrl, String>,
    pub status: Option<u16>,
    pub verdict: Option<Verdict>,
    /// Why there is no verdict, or what it leaves out.
    pub reason: Option<Box<str>>,
}

impl Row {
    pub fn unjudged(line: Option<u64>, url: Result<HttpUrl, String>, reason: impl Into<Box<str>>) -> Self {
        Self { line, url, status: None, verdict: None, reason: Some(reason.into()) }
    }

    pub fn url_text(&self) -> &str {
        self.url.as_ref().map_or_else(String::as_str, HttpUrl::as_str)
    }
}

pub struct Judge {
    pub agent: Agent,
    pub now: Time,
}

type Judged = Result<(Verdict, Option<&'static str>), Cow<'static, str>>;

impl Judge {
    /// Adds one row or, where advertools lists the hops that led to a URL, one for each hop too.
    pub fn add_rows(&self, line: u64, parsed: Parsed<'_>, rows: &mut Vec<Row>) {
        let fields = match parsed {
            Ok(fields) => fields,
            Err(Unreadable { text, reason }) => {
                return rows.push(Row::unjudged(Some(line), Err(text), reason));
            }
        };
        if !fields[Field::EarlierUrls].is_empty() {
            let urls = fields[Field::EarlierUrls].split(LIST_SEPARATOR);
            let targets = urls.clone().skip(1).chain([fields[Field::Url]]);
            let mut statuses = fields[Field::EarlierStatuses].split(LIST_SEPARATOR);
            for (url, target) in urls.zip(targets) {
                let mut hop = Fields::default();
                (hop[Field::Url], hop[Field::Location]) = (url, target);
                (hop[Field::Status], hop[Field::RedirectType]) = match statuses.next().unwrap_or_default() {
                    refresh @ "meta refresh" => ("200", refresh),
                    status => (status, ""),
                };
                rows.push(self.row(line, &hop));
            }
        }
        rows.push(self.row(line, &fields));
    }

    fn row(&self, line: u64, fields: &Fields<'_>) -> Row {
        let line = Some(line);
        let recorded = Recorded::from_text(fields[Field::Status]);
        let status = recorded.status();
        let url = match parse_url(fields[Field::Url]) {
            Ok(url) => url,
            Err(reason) => {
                return Row { status, ..Row::unjudged(line, Err(fields[Field::Url].into()), reason) };
            }
        };
        let error = recorded_error(fields, recorded);
        let judged = match (classify_recorded(recorded, error), status) {
            (Ok(verdict), _) if verdict.outcome() == Outcome::Blocked => {
                Ok((verdict.with_evidence("the export says that robots.txt blocks it".into()), None))
            }
            (Ok(verdict), Some(status)) if verdict.status() == Some(status) => {
                self.response(&url, status.into(), verdict, fields)
            }
            (Ok(verdict), _) => Ok((verdict, None)),
            (Err(reason), _) => Err(why_unjudged(reason, fields)),
        };
        match judged {
            Ok((verdict, caveat)) => {
                Row { line, url: Ok(url), status, verdict: Some(verdict), reason: caveat.map(Into::into) }
            }
            Err(reason) => Row { status, ..Row::unjudged(line, Ok(url), reason) },
        }
    }

    fn response(&self, url: &HttpUrl, status: i64, bare: Verdict, fields: &Fields<'_>) -> Judged {
        let is_kind = |kind| starts_with_ignoring_case(fields[Field::RedirectType], kind);
        if is_kind("HSTS") {
            return Err(
                "the crawler made this HSTS redirect itself, so the server's answer is not known".into()
            );
        }
        let location = fields[Field::Location];
        if bare.outcome() == Outcome::Redirect && location.is_empty() {
            return Ok((bare, Some("the export does not give the redirect's target")));
        }
        let (refresh, caveat) = match fields[Field::Refresh] {
            "" if is_kind("Meta Refresh") => (
                format!("1; url={location}").into(),
                Some("the export does not give the refresh's delay, so it is taken as temporary"),
            ),
            stated => (
                Cow::from(stated),
                is_kind("JavaScript").then_some("its JavaScript redirect is not followed"),
            ),
        };
        let noindex =
            if fields[Field::Indexability].eq_ignore_ascii_case("noindex") { "noindex" } else { "" };
        let signals = [
            ("location", location),
            ("refresh", &refresh),
            ("x-robots-tag", fields[Field::RobotsHeader]),
            ("x-robots-tag", fields[Field::MetaRobots]),
            ("x-robots-tag", noindex),
        ];
        let stated = signals.iter().filter(|(_, value)| !value.is_empty());
        let headers: Vec<_> = stated.map(|(name, value)| (name.as_bytes(), value.as_bytes())).collect();
        let verdict =
            classify_response(self.now, url, &Response::new(status).with_headers(&headers), &self.agent);
        Ok((verdict.map_err(|error| error.to_string())?, caveat))
    }
}

fn parse_url(text: &str) -> Result<HttpUrl, String> {
    if text.is_empty() {
        return Err("the row has no URL".into());
    }
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(
            "the URL is not valid in the file's encoding: pass --encoding, such as windows-1252".into()
        );
    }
    HttpUrl::parse(text).map_err(|error| error.to_string())
}

fn starts_with_ignoring_case(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start))
}

/// What the row says besides its status. The status text counts only where there is no status.
fn recorded_error(fields: &Fields<'_>, status: Recorded) -> Recorded {
    if [Field::StatusText, Field::Indexability].iter().any(|&field| Recorded::says_blocked(fields[field])) {
        return Recorded::Blocked;
    }
    let error = Recorded::from_text(fields[Field::Error]);
    if status.status().is_some() || matches!(error, Recorded::Error(_) | Recorded::Blocked) {
        return error;
    }
    match (Recorded::from_text(fields[Field::StatusText]), error) {
        (text @ Recorded::Error(_), _) | (text @ Recorded::Unusable(_), Recorded::Nothing) => text,
        _ => error,
    }
}

fn why_unjudged(reason: Unjudged, fields: &Fields<'_>) -> Cow<'static, str> {
    let texts = [Field::Error, Field::StatusText, Field::Status].map(|field| fields[field]);
    let is_cause = |text: &&str| Recorded::from_text(text) == Recorded::Unusable(reason);
    let cause = texts.into_iter().find(is_cause).unwrap_or_default();
    match reason {
        Unjudged::Missing => "the row has no status".into(),
        Unjudged::NoResponse => {
            "status 0 means that no response arrived, and the row does not say why".into()
        }
        Unjudged::BadStatus => format!("status {} is outside 100 to 999", fields[Field::Status]).into(),
        Unjudged::NotTheSite => format!("{cause:?} is a fault of the crawler's, not the site's").into(),
        Unjudged::CodeWithoutDomain => {
            format!("the error {} is a bare number, which could be of any client", fields[Field::Error])
                .into()
        }
        _ => format!("{cause:?} is neither a status nor a known network error").into(),
    }
}
