//! Text from input, made fit to show.

use std::borrow::Cow;

use serde::Serialize;

/// Text that has been through [`shown`].
#[derive(Clone, Default, Serialize)]
pub struct Shown(String);

impl<T: AsRef<str>> From<T> for Shown {
    fn from(text: T) -> Self {
        Self(shown(text.as_ref()).into_owned())
    }
}

impl std::ops::Deref for Shown {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Masks the credentials of URLs, and spells out characters that would act on a terminal.
pub fn shown(text: &str) -> Cow<'_, str> {
    // With no early exit, this loop is vectorised.
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte) & (byte != b'@')) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in without_credentials(text).chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// Works on text, as a URL may be inside a message or too broken to parse.
fn without_credentials(text: &str) -> String {
    let text: String = text.split_inclusive("://").map(without_broken_credentials).collect();
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(['/', '"', '?']) {
        let Some((before, host)) = piece.rsplit_once('@') else {
            masked.push_str(piece);
            continue;
        };
        let (words, last_word) = before.split_at(before.rfind(' ').map_or(0, |space| space + 1));
        let is_in_path = words.is_empty() && masked.ends_with(['/', '?']);
        if masked.ends_with("://") {
            masked.extend(["***@", host]);
        } else if last_word.contains(':') && !is_in_path {
            // `user:password@host`, with no scheme.
            masked.extend([words, "***@", host]);
        } else {
            masked.push_str(piece);
        }
    }
    masked
}

/// A `/`, `?` or `#` in a password ends the host early, and leaves the password's start in the place of a port.
fn without_broken_credentials(after_scheme: &str) -> Cow<'_, str> {
    let authority = after_scheme.split(['/', '?', '#', ' ']).next().unwrap_or_default();
    let has_bad_port =
        authority.rsplit(']').next().and_then(|host| host.split_once(':')).is_some_and(|(_, port)| {
            !after_scheme[authority.len()..].starts_with(' ') && port.parse::<u16>().is_err()
        });
    let word = after_scheme.split_whitespace().next().unwrap_or_default();
    match word.rfind('@').filter(|&at| has_bad_port && at > authority.len() && !authority.contains('@')) {
        Some(at) => format!("***{}", &after_scheme[at..]).into(),
        None => after_scheme.into(),
    }
}
