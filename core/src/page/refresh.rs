//! `Refresh` and `<meta http-equiv=refresh>`, by the HTML standard's "shared declarative refresh steps".

use crate::HttpUrl;

pub(super) struct Refresh {
    pub seconds: u32,
    /// `None` if the page only reloads itself.
    pub target: Option<HttpUrl>,
}

impl Refresh {
    /// `None` if the value is not valid, or leads to nothing that a crawler can fetch.
    pub fn parse(value: &[u8], base: &HttpUrl) -> Option<Self> {
        let value = value.trim_ascii_start();
        let time_len = value.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        let (time, rest) = value.split_at(time_len);
        if time.is_empty()
            || rest.first().is_some_and(|byte| !b";,".contains(byte) && !byte.is_ascii_whitespace())
        {
            return None;
        }
        // A fraction is ignored.
        let digits = time.iter().take_while(|byte| **byte != b'.').map(|digit| u32::from(digit - b'0'));
        let seconds = digits.fold(0_u32, |seconds, digit| seconds.saturating_mul(10).saturating_add(digit));
        let rest = match rest.trim_ascii_start() {
            [b';' | b',', rest @ ..] => rest.trim_ascii_start(),
            rest => rest,
        };
        let target = if rest.is_empty() { None } else { Some(base.join(url_text(rest)).ok()?) };
        Some(Self { seconds, target })
    }
}

fn url_text(rest: &[u8]) -> &[u8] {
    let value = match rest {
        [b'u' | b'U', b'r' | b'R', b'l' | b'L', after @ ..] => match after.trim_ascii_start() {
            [b'=', value @ ..] => value.trim_ascii_start(),
            _ => rest,
        },
        _ => rest,
    };
    match value {
        [quote @ (b'"' | b'\''), quoted @ ..] => quoted.split(|byte| byte == quote).next().unwrap_or(quoted),
        _ => value,
    }
}
