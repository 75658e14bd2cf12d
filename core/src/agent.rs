//! Who is asking: a crawler's name, from a name or a whole `User-Agent` header.

use alloc::{borrow::Cow, format, string::String};

use serde::{Deserialize, Serialize};

use crate::ascii::starts_with_ignoring_case;
use crate::{Error, Profile, limits};

/// How one of Google's crawlers picks its robots.txt group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Habit {
    /// Its own group, else `*`.
    Common,
    /// Its own group, else this one's, else `*`. Google shows the order for Googlebot-News only.
    FallsBackTo(&'static str),
    /// Its own group or none.
    SkipsStar,
    IgnoresRobots,
}

// From Google's lists of common crawlers, special-case crawlers and user-triggered fetchers.
const GOOGLE_CRAWLERS: &[(Habit, &[&str])] = &[
    // Storebot's place is inferred: it may ignore the file under a merchant's agreement, which we cannot see.
    (Habit::Common, &["Googlebot", "GoogleOther", "Google-Extended", "Storebot-Google"]),
    (
        Habit::FallsBackTo("Googlebot"),
        &[
            "Googlebot-Image",
            "Googlebot-Video",
            "Googlebot-News",
            "Google-InspectionTool",
            "Google-CloudVertexBot",
        ],
    ),
    (Habit::FallsBackTo("GoogleOther"), &["GoogleOther-Image", "GoogleOther-Video"]),
    (Habit::SkipsStar, &["AdsBot-Google", "AdsBot-Google-Mobile", "Mediapartners-Google"]),
    (
        Habit::IgnoresRobots,
        &[
            "Google-Safety",
            "Google-analytics-postbacks",
            "Google-Calendar-Importer",
            "GoogleDocs",
            "Google-Edu",
            "pageburst",
            "PlayStore-Google",
            "APIs-Google",
            "FeedFetcher-Google",
            "Google-CWS",
            "Google-Site-Verification",
            "GoogleMessages",
            "Google-Pinpoint",
            "GoogleProducer",
            "Google-Read-Aloud",
            "Google-Agent",
            "Google-GeminiNotebook",
            "Google-NotebookLM",
            "AppEngine-Google",
            "Google-Apps-Script",
            "Google-Cloud-Tasks",
            "GoogleImageProxy",
            "Google Web Preview",
            "Chrome-Lighthouse",
        ],
    ),
];

/// Crawlers whose documented header names them in a browser's comment, with no `compatible;`.
const NAMED_IN_COMMENT: [&str; 2] = ["Storebot-Google", "Google-CloudVertexBot"];

/// How closely a `User-agent` line names a crawler. The closest group is the only one that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closeness {
    Unrelated,
    Star,
    Parent,
    Own,
}

/// A crawler, as robots.txt and robots meta tags know it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Agent {
    name: Cow<'static, str>,
    is_google: bool,
    habit: Habit,
    /// Google's parser would cut this name short, so lines are compared with all of it.
    compares_whole: bool,
}

impl Agent {
    /// From a name or a whole `User-Agent` header. A browser's header gives `*`.
    #[inline]
    pub fn new(name_or_header: &str) -> Result<Self, Error> {
        check_length(name_or_header)?;
        if !name_or_header.is_empty() && is_token(name_or_header) {
            return Ok(Self::with_spelling(name_or_header, false));
        }
        match name_or_header.trim() {
            "" => Err(Error::BadArgument("the crawler's name is empty: give one, such as Googlebot".into())),
            header => Ok(Self::named(Some(product(header)).filter(|name| !name.is_empty()).unwrap_or("*"))),
        }
    }

    /// The name exactly as Google's parser takes it: no header, no fallback, no special case.
    pub(crate) fn verbatim(name: &str) -> Result<Self, Error> {
        check_length(name)?;
        Ok(Self { habit: Habit::Common, compares_whole: false, ..Self::named(name) })
    }

    pub(crate) fn named(name: &str) -> Self {
        Self::with_spelling(name, !is_token(name))
    }

    #[inline]
    fn with_spelling(name: &str, compares_whole: bool) -> Self {
        let known = google_crawler(name);
        Self {
            name: known.map_or_else(|| Cow::Owned(name.into()), |(known, _)| Cow::Borrowed(known)),
            is_google: known.is_some(),
            habit: known.map_or(Habit::Common, |(_, habit)| habit),
            compares_whole,
        }
    }

    /// The name that robots.txt groups are matched against.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is one of Google's documented crawlers or fetchers.
    pub fn is_google(&self) -> bool {
        self.is_google
    }

    /// False for Google's user-triggered fetchers and the like.
    pub fn obeys_robots(&self) -> bool {
        self.habit != Habit::IgnoresRobots
    }

    /// The profile that applies when none is named.
    pub fn default_profile(&self) -> Profile {
        if self.is_google { Profile::Google } else { Profile::Rfc9309 }
    }

    /// How many bytes of a response the crawler reads, after decompression.
    pub fn size_limit(&self, content_type: Option<&[u8]>) -> usize {
        let crawls_for_search =
            matches!(self.name(), "Googlebot" | "Googlebot-News" | "Google-InspectionTool");
        let is_pdf =
            content_type.is_some_and(|value| crate::response::is_media_type(value, "application/pdf"));
        match (crawls_for_search, is_pdf) {
            (true, true) => limits::GOOGLEBOT_PDF_BYTES,
            (true, false) => limits::GOOGLEBOT_PAGE_BYTES,
            (false, _) => limits::DEFAULT_PAGE_BYTES,
        }
    }

    /// How closely the value of a `User-agent` line names this crawler.
    #[inline]
    pub(crate) fn closeness(&self, value: &[u8]) -> Closeness {
        if is_star(value) {
            return if self.habit == Habit::SkipsStar { Closeness::Unrelated } else { Closeness::Star };
        }
        if self.compares_whole {
            let whole = value.split(|&byte| byte == b'/').next().unwrap_or(value).trim_ascii_end();
            return if self.answers_to(whole) { Closeness::Own } else { Closeness::Unrelated };
        }
        let names = |name: &str| {
            !value.get(name.len()).is_some_and(is_token_byte)
                && starts_with_ignoring_case(value, name)
                && is_token(name)
        };
        match self.habit {
            _ if names(&self.name) => Closeness::Own,
            Habit::FallsBackTo(parent) if names(parent) => Closeness::Parent,
            _ => Closeness::Unrelated,
        }
    }

    /// Whether a meta tag or `X-Robots-Tag` addressed to `name` binds this crawler.
    pub(crate) fn answers_to(&self, name: &[u8]) -> bool {
        name.eq_ignore_ascii_case(self.name.as_bytes())
            || matches!(self.habit, Habit::FallsBackTo(parent) if name.eq_ignore_ascii_case(parent.as_bytes()))
    }
}

impl From<String> for Agent {
    fn from(name: String) -> Self {
        Self::named(&name)
    }
}

impl From<Agent> for String {
    fn from(agent: Agent) -> Self {
        agent.name.into_owned()
    }
}

/// The documented spelling and habit of one of Google's crawlers.
#[inline]
fn google_crawler(name: &str) -> Option<(&'static str, Habit)> {
    const fn initial(name: &str) -> usize {
        if let [first, ..] = name.as_bytes() { *first as usize % 32 } else { 0 }
    }
    /// For each initial, a bit for each length that a name has. Most other crawlers stop here.
    const LENGTHS: [u32; 32] = {
        let (mut lengths, mut groups) = ([0; 32], GOOGLE_CRAWLERS);
        while let [(_, names), later_groups @ ..] = groups {
            let mut names = *names;
            while let [name, later_names @ ..] = names {
                lengths[initial(name)] |= 1 << name.len();
                names = later_names;
            }
            groups = later_groups;
        }
        lengths
    };
    if LENGTHS[initial(name)].unbounded_shr(name.len() as u32) & 1 == 0 {
        return None;
    }
    GOOGLE_CRAWLERS.iter().find_map(|&(habit, names)| {
        Some((*names.iter().find(|known| **known == name || known.eq_ignore_ascii_case(name))?, habit))
    })
}

#[inline]
fn check_length(agent: &str) -> Result<(), Error> {
    if agent.len() <= limits::AGENT_BYTES {
        return Ok(());
    }
    let (length, limit) = (agent.len(), limits::AGENT_BYTES);
    Err(Error::BadArgument(format!("the crawler's name has {length} bytes, over the limit of {limit}")))
}

/// Google's parser takes `*` followed by white space and more text as `*`.
pub(crate) fn is_star(value: &[u8]) -> bool {
    matches!(value, [b'*'] | [b'*', b' ' | b'\t'..=b'\r', ..])
}

/// The part of a name that Google's parser reads: RFC 9309 §2.2.1's letters, `_` and `-`.
pub(crate) fn token(name: &[u8]) -> &[u8] {
    &name[..name.iter().take_while(|byte| is_token_byte(byte)).count()]
}

#[inline]
fn is_token(name: &str) -> bool {
    name.as_bytes().iter().all(is_token_byte)
}

#[inline]
fn is_token_byte(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'-')
}

/// The crawler that a header names, or nothing for a browser's.
fn product(header: &str) -> &str {
    const MARKER: &[u8] = b"compatible;";
    if !header.bytes().any(|byte| b"/;(+@".contains(&byte)) {
        return header;
    }
    let marker = header.as_bytes().windows(MARKER.len()).position(|text| text.eq_ignore_ascii_case(MARKER));
    match leading_name(&header[marker.map_or(0, |at| at + MARKER.len())..]) {
        "Mozilla" | "Opera" | "MSIE" => header
            .split([';', '('])
            .map(leading_name)
            .find(|name| NAMED_IN_COMMENT.contains(name))
            .unwrap_or_default(),
        name => name,
    }
}

/// A name up to its version, comment or contact address. It may hold spaces: `Sogou web spider/4.0`.
fn leading_name(text: &str) -> &str {
    let text = text.trim_start();
    let name = text.split(['/', ';', '(', ')', ',']).next().unwrap_or(text);
    let ends_name = |word: &str| {
        let is_version = word.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
        is_version || word == "-" || word.starts_with('+') || word.contains([':', '@'])
    };
    let mut spaces = name.match_indices(' ').map(|(at, _)| at);
    let end = spaces.find(|at| name[at + 1..].split(' ').next().is_some_and(ends_name));
    name[..end.unwrap_or(name.len())].trim_end()
}
