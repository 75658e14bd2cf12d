//! The crawlers whose behaviour their vendor documents.

/// How a crawler picks its robots.txt group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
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

/// The documented spelling and habit of one of Google's crawlers.
#[inline]
pub(super) fn google_crawler(name: &str) -> Option<(&'static str, Habit)> {
    GOOGLE_CRAWLERS.iter().find_map(|&(habit, names)| {
        Some((*names.iter().find(|known| known.eq_ignore_ascii_case(name))?, habit))
    })
}
