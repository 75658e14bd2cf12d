//! One line of an access log.

use std::borrow::Cow;
use std::net::IpAddr;

use crawlrules_core::Time;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

/// One request, as a log records it.
#[derive(Debug, PartialEq, Eq)]
pub struct LogLine<'a> {
    /// When it came.
    pub time: Time,
    /// The client's address, as written.
    pub client: Cow<'a, [u8]>,
    /// The method, if the log has it.
    pub method: Option<Cow<'a, [u8]>>,
    /// The scheme, if the log has it.
    pub scheme: Option<Cow<'a, str>>,
    /// The host and any port, if the log has them.
    pub host: Option<Cow<'a, str>>,
    /// The path and query, with the log's own escapes undone. Empty if the request was not HTTP.
    pub target: Cow<'a, [u8]>,
    /// The status that was logged.
    pub status: u16,
    /// The `User-Agent` header.
    pub agent: Cow<'a, [u8]>,
}

/// Parses a line of an nginx or Apache combined log or of Cloudflare's JSON, or says why it cannot.
pub fn parse_log_line(line: &[u8]) -> Result<LogLine<'_>, Cow<'static, str>> {
    let line = line.trim_ascii();
    if line.starts_with(b"{") { cloudflare(line) } else { Ok(combined(line)?) }
}

/// `[vhost:port] client ident user [time] "request" status bytes "referer" "agent"`, and anything after.
fn combined(line: &[u8]) -> Result<LogLine<'_>, &'static str> {
    const NOT_COMBINED: &str = "not in the combined log format or Cloudflare's JSON";
    let (who, rest) = split(line, b'[').ok_or(NOT_COMBINED)?;
    let (time, rest) = split(rest, b']').ok_or(NOT_COMBINED)?;
    let (_, request, rest) = quoted(rest).ok_or(NOT_COMBINED)?;
    let (numbers, _referer, rest) =
        quoted(rest).ok_or("no referer or user agent: the line is cut, or in the common log format")?;
    let (_, agent, _) = quoted(rest).ok_or("the user agent is missing or cut short")?;
    let time = jiff::fmt::strtime::parse("%d/%b/%Y:%H:%M:%S %z", time).and_then(|time| time.to_timestamp());
    let status = words(numbers).next().and_then(|word| str::from_utf8(word).ok()?.parse().ok());

    let mut who = words(who);
    let (first, second) = (who.next().ok_or(NOT_COMBINED)?, who.next().unwrap_or_default());
    let virtual_host =
        (second != b"-" && address(second).is_some()).then(|| str::from_utf8(first).ok()).flatten();
    let scheme = virtual_host.and_then(|host| match host.rsplit_once(':')?.1 {
        "80" => Some("http"),
        "443" => Some("https"),
        _ => None,
    });
    let (method, target) = split(request, b' ').unwrap_or_default();
    let target = match memchr::memrchr(b' ', target) {
        Some(at) if target[at..].starts_with(b" HTTP/") => &target[..at],
        _ => target,
    };
    Ok(LogLine {
        time: instant(time.map_err(|_| "the time is not like 31/Jan/2026:23:59:59 +0000")?),
        client: if virtual_host.is_some() { second } else { first }.into(),
        method: Some(method).filter(|method| !method.is_empty()).map(Into::into),
        scheme: scheme.map(Into::into),
        host: virtual_host.map(Into::into),
        target: unescaped(target),
        status: status.ok_or("the status is not a number")?,
        agent: agent.into(),
    })
}

pub fn address(text: &[u8]) -> Option<IpAddr> {
    Some(str::from_utf8(text).ok()?.parse::<IpAddr>().ok()?.to_canonical())
}

fn instant(time: Timestamp) -> Time {
    Time::from_unix_millis(time.as_millisecond())
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn split(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, text).map(|at| (&text[..at], &text[at + 1..]))
}

/// What comes before, inside and after the next quotes. Apache writes a quote inside as `\"`.
fn quoted(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (before, rest) = split(text, b'"')?;
    let mut end = 0;
    loop {
        end += memchr::memchr2(b'"', b'\\', rest.get(end..)?)?;
        if rest[end] == b'"' {
            return Some((before, &rest[..end], &rest[end + 1..]));
        }
        end += 2;
    }
}

/// Undoes `\xHH`, `\"` and `\\`.
fn unescaped(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return text.into();
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut bytes, mut rest) = (Vec::new(), text);
    loop {
        let (byte, length) = match rest {
            [b'\\', b'x', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high << 4 | low) as u8, 4))
            }
            [b'\\', byte @ (b'"' | b'\\'), ..] => (*byte, 2),
            [byte, ..] => (*byte, 1),
            [] => return bytes.into(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Logpush's HTTP requests data set. Google sees the edge's status, not the origin's.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Logpush<'a> {
    #[serde(borrow, default, rename = "ClientIP")]
    client_ip: Cow<'a, str>,
    client_request_method: Option<Cow<'a, str>>,
    client_request_scheme: Option<Cow<'a, str>>,
    client_request_host: Option<Cow<'a, str>>,
    #[serde(borrow, rename = "ClientRequestURI")]
    client_request_uri: Cow<'a, str>,
    #[serde(borrow)]
    client_request_user_agent: Cow<'a, str>,
    #[serde(borrow)]
    edge_response_status: &'a RawValue,
    #[serde(borrow)]
    edge_start_timestamp: &'a RawValue,
}

fn cloudflare(line: &[u8]) -> Result<LogLine<'_>, Cow<'static, str>> {
    fn bytes(text: Cow<'_, str>) -> Cow<'_, [u8]> {
        match text {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }
    }
    let request: Logpush<'_> =
        serde_json::from_slice(line).map_err(|error| format!("not Cloudflare's JSON: {error}"))?;
    let status = request.edge_response_status.get().trim_matches('"').trim_end_matches(".0");
    let time = logpush_time(request.edge_start_timestamp.get().trim_matches('"'));
    Ok(LogLine {
        time: instant(time.ok_or("EdgeStartTimestamp is neither RFC 3339 nor a Unix time")?),
        client: bytes(request.client_ip),
        method: request.client_request_method.filter(|method| !method.is_empty()).map(bytes),
        scheme: request.client_request_scheme.filter(|scheme| !scheme.is_empty()),
        host: request.client_request_host.filter(|host| !host.is_empty()),
        target: bytes(request.client_request_uri),
        status: status.parse().map_err(|_| "EdgeResponseStatus is not a status")?,
        agent: bytes(request.client_request_user_agent),
    })
}

/// Each job chooses its own unit. For any date from 1974 to 5000 the size of the number shows which.
fn logpush_time(text: &str) -> Option<Timestamp> {
    match text.parse::<i64>() {
        Ok(seconds @ ..100_000_000_000) => Timestamp::from_second(seconds),
        Ok(millis @ ..100_000_000_000_000) => Timestamp::from_millisecond(millis),
        Ok(micros @ ..100_000_000_000_000_000) => Timestamp::from_microsecond(micros),
        Ok(nanos) => Timestamp::from_nanosecond(nanos.into()),
        Err(_) => text.parse(),
    }
    .ok()
}
