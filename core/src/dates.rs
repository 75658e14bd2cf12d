//! The date spellings of `Retry-After` and `unavailable_after`.

use jiff::fmt::{rfc2822, strtime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};

use crate::Time;

/// Longer than any date in these formats.
const LONGEST_DATE: usize = 64;

/// Reads RFC 822, RFC 850, asctime and ISO 8601 dates. One with no zone is taken as UTC (inferred).
pub(crate) fn parse_date(text: &str) -> Option<Time> {
    let text = text.trim();
    if text.len() > LONGEST_DATE {
        return None;
    }
    let instant = text.parse::<Timestamp>().ok().or_else(|| mail_date(text)).or_else(|| zoneless(text))?;
    Some(Time::from_unix_millis(instant.as_millisecond()))
}

/// RFC 850 is RFC 822 with a long weekday and dashes in the date.
fn mail_date(text: &str) -> Option<Timestamp> {
    let date = text.split_once(',').map_or(text, |(_weekday, date)| date).trim_start();
    let (day, rest) = date.split_once(' ')?;
    let respelt = alloc::format!("{} {}", day.replace('-', " "), rest.replace("UTC", "GMT"));
    rfc2822::DateTimeParser::new().parse_timestamp(respelt).ok()
}

fn zoneless(text: &str) -> Option<Timestamp> {
    let civil = text.parse::<civil::DateTime>().ok().or_else(|| {
        ["%a %b %e %H:%M:%S %Y", "%d %b %Y %H:%M:%S", "%d %b %Y", "%d-%b-%Y"].iter().find_map(|format| {
            let parsed = strtime::parse(format, text).ok()?;
            Some(parsed.to_date().ok()?.to_datetime(parsed.to_time().unwrap_or_default()))
        })
    })?;
    TimeZone::UTC.to_timestamp(civil).ok()
}
