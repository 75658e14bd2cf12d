//! From a client's error to what it says about the site.

mod browsers;
mod codes;
mod table;

use alloc::{format, string::String, vec::Vec};

use table::{CLASSES, CODES, Meaning, Row, fits};

use crate::error::{Error, excerpt};
use crate::named::Named;
use crate::{ErrorDomain, Failure, Rule, Verdict, classify, limits};

/// What a client's error says about the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientError {
    /// No complete response arrived.
    Failure(Failure),
    /// The client followed redirects itself, and gave up.
    TooManyRedirects,
    /// The client could not use a redirect's target.
    BadLocation,
    /// The fetcher refused a `public_only` step whose name resolved to a private address.
    PrivateAddress,
    /// The client raised an error for this real status.
    Status(u16),
}

/// One error of a chain of causes, as a binding finds it.
#[derive(Clone, Debug, Default)]
pub struct ErrorLink {
    /// Its class and the classes that it derives from, most specific first. Python's are `module.Class`.
    pub classes: Vec<String>,
    /// Node's `code`.
    pub code: Option<String>,
    /// Python's `errno`, or libcurl's code. The class says whose numbering it uses.
    pub number: Option<i64>,
    /// The HTTP status that it carries, if any.
    pub status: Option<i64>,
    /// Its text.
    pub message: String,
    /// Whether it was merely being handled when the link before it was raised: Python's `__context__`.
    pub incidental: bool,
}

impl ClientError {
    /// From a failure's name, a client's code such as `ENOTFOUND` or `CURLE_GOT_NOTHING`, a class's name, or a
    /// browser's message.
    pub fn from_name(name: &str) -> Result<Self, Error> {
        let name = name.trim();
        if let Some(&failure) = Failure::ALL.iter().find(|failure| failure.name().eq_ignore_ascii_case(name))
        {
            return Ok(Self::Failure(failure));
        }
        if name.parse::<i64>().is_ok() {
            return Err(Error::BadArgument(format!(
                "the code {} needs its domain: curl, errno or getaddrinfo",
                excerpt(name)
            )));
        }
        let is_bare_class =
            |row: &&Row| row.text.is_empty() && row.names.split(' ').any(|path| class_of(path) == name);
        let code = name.replace(' ', "_");
        let rows =
            code_rows(&code, "").chain(class_rows(name, "")).chain(CLASSES.iter().filter(is_bare_class));
        let mut meanings =
            rows.map(|row| row.meaning).filter(|meaning| !matches!(meaning, Meaning::Numbered(_)));
        let meaning = browsers::by_bare_code(name).or_else(|| meanings.next());
        settle(meaning.or_else(|| codes::curl_by_name(name)).or_else(|| browsers::in_message(name)), || {
            name.into()
        })
    }

    /// From a numeric code and whose numbering it uses.
    pub fn from_code(domain: ErrorDomain, code: i64) -> Result<Self, Error> {
        settle(codes::meaning(domain, code), || format!("{domain} code {code}"))
    }

    /// From the status in an access log, where nginx and Cloudflare note that they sent no response.
    pub fn from_logged_status(status: u16) -> Result<Self, Error> {
        match status {
            444 => Ok(Failure::EmptyReply.into()),
            // Inferred: the log says only that the client left before the answer.
            499 => Ok(Failure::Timeout.into()),
            _ => classify(status.into()).map(|_| Self::Status(status)),
        }
    }

    /// For bindings: from an error and its causes, outermost first.
    ///
    /// The first link that is definite decides, else the last vague one that says anything.
    #[doc(hidden)]
    pub fn from_chain(links: &[ErrorLink]) -> Result<Self, Error> {
        let links = &links[..links.len().min(limits::ERROR_LINKS)];
        if let Some(link) = links.iter().find(|link| matches!(link.meaning(), Some(Meaning::Proxy))) {
            return settle(Some(Meaning::Proxy), || link.describe());
        }
        let error = Self::from_links(links)?;
        // Some clients keep the response whose body broke.
        let is_of_a_body = matches!(error, Self::Failure(Failure::Truncated | Failure::Decoding));
        Ok(match links.first().and_then(|link| link.status) {
            Some(status @ 400..=999) if is_of_a_body => Self::Status(status as u16),
            _ => error,
        })
    }

    fn from_links(links: &[ErrorLink]) -> Result<Self, Error> {
        use Meaning::{Cancelled, Definite, Vague};
        let mut vague = None;
        for (position, link) in links.iter().enumerate() {
            // A bug raised while handling a network error is still a bug.
            if link.incidental && vague.is_none() {
                break;
            }
            let cause =
                || links.get(position + 1).filter(|cause| !cause.incidental).and_then(ErrorLink::meaning);
            match link.meaning() {
                Some(Vague(Failure::Other)) => vague = vague.or(Some(Failure::Other)),
                Some(Vague(failure)) => vague = Some(failure),
                // A failure outranks a status: aiohttp invents a 400 for an answer that is not HTTP.
                Some(Definite(Self::Status(_))) if matches!(cause(), Some(Definite(Self::Failure(_)))) => {}
                Some(Cancelled) if matches!(cause(), Some(Definite(Self::Failure(Failure::Timeout)))) => {}
                Some(meaning) => return settle(Some(meaning), || link.describe()),
                None => {}
            }
        }
        settle(vague.map(Vague), || links.first().map(ErrorLink::describe).unwrap_or_default())
    }

    /// The same error, from a request that went through a proxy.
    ///
    /// The client's look-up and connection were then to the proxy, so a failure of those is refused.
    pub fn through_proxy(self) -> Result<Self, Error> {
        use Failure::*;
        match self {
            Self::Failure(
                failure @ (Dns | DnsNotFound | DnsTemporary | Refused | Unreachable | Reset | EmptyReply
                | Other),
            ) => Err(Error::NotTheSite(format!("{failure}, on the way to the proxy"))),
            Self::Status(407) => Err(Error::NotTheSite("status 407".into())),
            _ => Ok(self),
        }
    }

    /// Whether it decides in place of a status that came before it. Google discards the body of any but a 2xx.
    pub(crate) fn outranks(self, status: i64) -> bool {
        match self {
            Self::Failure(_) => status < 300,
            Self::TooManyRedirects | Self::BadLocation | Self::PrivateAddress => true,
            Self::Status(_) => false,
        }
    }

    /// The verdict for a page whose fetch ended this way.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Failure(failure) => failure.into(),
            Self::TooManyRedirects => Rule::TooManyHops.into(),
            Self::BadLocation => Rule::BadLocation.into(),
            Self::PrivateAddress => Rule::PrivateTarget.into(),
            Self::Status(status) => classify(status.into()).unwrap_or_else(|_| Failure::Protocol.into()),
        }
    }
}

impl From<Failure> for ClientError {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

impl ErrorLink {
    fn meaning(&self) -> Option<Meaning> {
        let by_code = self.code.iter().flat_map(|code| code_rows(code, &self.message));
        let by_class = self.classes.iter().flat_map(|class| class_rows(class, &self.message));
        let stated = |status| Some(Meaning::Definite(ClientError::Status(classify(status).ok()?.status()?)));
        let by_table = || {
            by_code.chain(by_class).find_map(|row| match row.meaning {
                Meaning::Numbered(domain) => codes::meaning(domain, self.number?),
                Meaning::ItsStatus => stated(self.status?),
                Meaning::StatusInMessage => stated(self.status_in_message()?),
                meaning => Some(meaning),
            })
        };
        let by_browser = self.code.as_deref().and_then(browsers::by_bare_code);
        by_browser.or_else(by_table).or_else(|| browsers::in_message(&self.message))
    }

    fn status_in_message(&self) -> Option<i64> {
        self.message
            .rsplit(|letter: char| !letter.is_ascii_digit())
            .find(|digits| digits.len() == 3)?
            .parse()
            .ok()
    }

    fn describe(&self) -> String {
        let name = self
            .code
            .as_ref()
            .or(self.classes.first())
            .map_or("", |name| name.trim_start_matches("builtins."));
        if self.message.is_empty() { name.into() } else { format!("{name}: {}", self.message) }
    }
}

fn settle(meaning: Option<Meaning>, describe: impl FnOnce() -> String) -> Result<ClientError, Error> {
    match meaning {
        Some(Meaning::Definite(error)) => Ok(error),
        Some(Meaning::Vague(failure)) => Ok(failure.into()),
        Some(Meaning::NotTheSite | Meaning::Proxy | Meaning::Cancelled) => {
            Err(Error::NotTheSite(excerpt(describe())))
        }
        Some(Meaning::ItsStatus | Meaning::StatusInMessage | Meaning::Numbered(_)) | None => {
            Err(Error::UnknownError(excerpt(describe())))
        }
    }
}

fn code_rows(code: &str, message: &str) -> impl Iterator<Item = &'static Row> {
    CODES.iter().filter(move |row| fits(row.names, code) && message.contains(row.text))
}

/// Classes move between a package's modules, so only the package and the class are compared.
fn class_rows(path: &str, message: &str) -> impl Iterator<Item = &'static Row> {
    let name = match path.split_once('.') {
        Some((package @ ("httpx2" | "httpcore2"), _)) => {
            [package.trim_end_matches('2'), class_of(path)].join(".")
        }
        Some((package, _)) => [package, class_of(path)].join("."),
        None => path.into(),
    };
    CLASSES
        .iter()
        .filter(move |row| row.names.split(' ').any(|known| known == name) && message.contains(row.text))
}

fn class_of(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}
