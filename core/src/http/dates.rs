//! The date spellings of `Retry-After` and `unavailable_after`.

use alloc::{format, vec::Vec};

use jiff::fmt::rfc2822;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};

use crate::Time;
use crate::ascii::starts_with_ignoring_case;

/// Longer than any date in these formats.
const LONGEST_DATE: usize = 64;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
/// Common ones that RFC 2822 lacks. It takes any that it does not know as UTC.
const ZONES: [(&str, &str); 6] = [
    ("CET", "+0100"),
    ("CEST", "+0200"),
    ("EET", "+0200"),
    ("EEST", "+0300"),
    ("JST", "+0900"),
    ("KST", "+0900"),
];

/// Reads ISO 8601, and any date that names its month or starts with its year. That leaves out `01/02/2030`,
/// which can mean two days. One with no zone is taken as UTC (inferred).
pub(crate) fn parse_date(text: &str) -> Option<Time> {
    let text = text.trim();
    if text.len() > LONGEST_DATE {
        return None;
    }
    let instant = text.parse::<Timestamp>().ok().or_else(|| zoneless_iso(text)).or_else(|| in_words(text))?;
    Some(Time::from_unix_millis(instant.as_millisecond()))
}

fn zoneless_iso(text: &str) -> Option<Timestamp> {
    TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok()
}

/// Tells the parts by their looks, and puts them in RFC 2822's order.
fn in_words(text: &str) -> Option<Timestamp> {
    let (mut numbers, mut month, mut clock, mut zone, mut is_pm) = (Vec::new(), None, None, None, None);
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let offset = ["GMT", "UTC"].iter().find_map(|name| word.strip_prefix(name)).unwrap_or(word);
        if offset.starts_with(['+', '-']) {
            let (sign, digits) = offset.split_at(1);
            let (hours, minutes) =
                digits.split_once(':').or(digits.split_at_checked(2)).unwrap_or((digits, ""));
            zone = Some(format!("{sign}{hours:0>2}{minutes:0>2}"));
        } else if word.contains(':') {
            clock = Some(word.split_once('T').map_or(word, |(date, clock)| {
                numbers.extend(date.split('-'));
                clock
            }));
        } else {
            for part in word.split(['-', '/']) {
                let abbreviates = |name: &&str| starts_with_ignoring_case(part.as_bytes(), name);
                match &*part.to_ascii_uppercase() {
                    _ if part.starts_with(|first: char| first.is_ascii_digit()) => {
                        numbers.push(part.trim_end_matches(|last: char| !last.is_ascii_digit()))
                    }
                    _ if MONTHS.iter().any(abbreviates) => month = MONTHS.into_iter().find(abbreviates),
                    _ if WEEKDAYS.iter().any(abbreviates) => {}
                    half @ ("AM" | "PM") => is_pm = Some(half == "PM"),
                    "UTC" | "AT" => {}
                    name => {
                        let known = ZONES.iter().find(|(known, _)| *known == name);
                        zone = zone.or(Some(known.map_or(name, |(_, offset)| offset).into()));
                    }
                }
            }
        }
    }
    let (day, month, year) = match (&numbers[..], month) {
        (&[year, day], Some(month)) if year.len() == 4 => (day, month, year),
        (&[day, year], Some(month)) => (day, month, year),
        (&[year, month, day], None) if year.len() == 4 => {
            (day, *MONTHS.get(month.parse::<usize>().ok()?.checked_sub(1)?)?, year)
        }
        _ => return None,
    };
    let (hour, minutes) = clock.unwrap_or("0:00").split_once(':')?;
    let (hour, minutes) = (hour.parse::<u8>().ok()?, minutes.split('.').next()?);
    let hour = if is_pm.is_some() { hour % 12 } else { hour };
    let respelt = format!("{day} {month} {year} {hour:02}:{minutes} {}", zone.as_deref().unwrap_or("GMT"));
    let instant = rfc2822::DateTimeParser::new().parse_timestamp(respelt).ok()?;
    instant.checked_add(SignedDuration::from_hours(if is_pm == Some(true) { 12 } else { 0 })).ok()
}
