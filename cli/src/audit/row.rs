//! From an export's fields to each URL's own verdict.

use std::borrow::Cow;

use crawlrules_core::{
    Agent, ClientError, Details, ErrorLink, HttpUrl, Outcome, Response, Rule, Time, Verdict, classify,
    classify_response,
};

use super::export::{Field, Fields, Parsed, Unreadable};

/// How Screaming Frog says that it did not fetch a URL, or would not have.
const BLOCKED: &str = "Blocked by robots.txt";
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
        let number = whole_number(fields[Field::Status]);
        let status = number.and_then(|number| classify(number).ok()?.status());
        let url = match parse_url(fields[Field::Url]) {
            Ok(url) => url,
            Err(reason) => {
                return Row { status, ..Row::unjudged(line, Err(fields[Field::Url].into()), reason) };
            }
        };
        let judged = match (without_response(fields, number), number) {
            (Some(judged), _) => judged,
            (None, number) => self.response(&url, number.unwrap_or_default(), fields),
        };
        match judged {
            Ok((verdict, caveat)) => {
                Row { line, url: Ok(url), status, verdict: Some(verdict), reason: caveat.map(Into::into) }
            }
            Err(reason) => Row { status, ..Row::unjudged(line, Ok(url), reason) },
        }
    }

    fn response(&self, url: &HttpUrl, status: i64, fields: &Fields<'_>) -> Judged {
        let is_kind = |kind| starts_with_ignoring_case(fields[Field::RedirectType], kind);
        if is_kind("HSTS") {
            return Err(
                "the crawler made this HSTS redirect itself, so the server's answer is not known".into()
            );
        }
        let location = fields[Field::Location];
        let bare = classify(status).map_err(|error| error.to_string())?;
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

/// Spreadsheets and data frames write 200 as `200.0`, `200,00` or `2.00E+02`.
fn whole_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        (number.fract() == 0.0).then_some(number as i64)
    })
}

fn starts_with_ignoring_case(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start))
}

/// The answer for a row that was not fetched or whose fetch failed. Both outrank a status.
fn without_response(fields: &Fields<'_>, status: Option<i64>) -> Option<Judged> {
    let texts =
        [Field::Error, Field::StatusText, Field::Status, Field::Indexability].map(|field| fields[field]);
    if texts.iter().any(|text| text.eq_ignore_ascii_case(BLOCKED)) {
        let evidence = Some("the export says that robots.txt blocks it".into());
        return Some(Ok((
            Verdict::from(Rule::Disallowed).with_details(Details { evidence, ..Details::default() }),
            None,
        )));
    }
    let has_status = status.is_some_and(|status| status != 0);
    let mut named = texts[..if has_status { 1 } else { 3 }].iter().filter(|text| !text.is_empty()).peekable();
    let first = named.peek().copied();
    match (named.find_map(|text| client_error(text)), first) {
        (Some(error), _) => Some(Ok((error.verdict(), None))),
        _ if has_status => None,
        (None, None) => Some(Err("the row has no status".into())),
        (None, Some(text)) if whole_number(text) == Some(0) => {
            Some(Err("status 0 means that no response arrived, and the row does not say why".into()))
        }
        (None, Some(text)) => {
            Some(Err(format!("{text:?} is neither a status nor a known network error").into()))
        }
    }
}

/// From an error's name, or from `<twisted.python.failure.Failure module.Class: message>`.
fn client_error(text: &str) -> Option<ClientError> {
    let Some(failure) = text.strip_prefix("<twisted.python.failure.Failure ") else {
        return ClientError::from_name(text).ok();
    };
    let (class, message) = failure.split_once(':')?;
    let link = ErrorLink { classes: vec![class.into()], message: message.into(), ..ErrorLink::default() };
    ClientError::from_chain(&[link]).ok()
}
