//! Columns of URLs, checked against robots.txt.

use crawlrules_core as core;
use crawlrules_core::{Agent, Error};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use super::cells::{Cell, Reader};
use super::column::Column;
use super::origins::Origins;
use super::table::{Distinct, Field, Table, UNKNOWN};
use crate::arguments::{named, wrong_type};
use crate::results::OrRaise;
use crate::robots::Robots;

const ALLOWED: &str = "allowed";
const BLOCKED: &str = "blocked";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unchecked {
    Missing,
    NotText,
    MissingScheme,
    BadUrl,
    TooLong,
    NoRobots,
}

/// In the order of [`Unchecked`].
const REASONS: [&str; 6] = ["missing", "not_text", "missing_scheme", "bad_url", "too_long", "no_robots"];

impl From<Error> for Unchecked {
    fn from(error: Error) -> Self {
        match error {
            Error::MissingScheme(_) => Self::MissingScheme,
            Error::UrlTooLong(_) => Self::TooLong,
            _ => Self::BadUrl,
        }
    }
}

/// Whether the URL is allowed, and the deciding line.
type Row = Result<(bool, Option<u32>), Unchecked>;

enum Files<'a> {
    One(&'a core::Robots),
    ByOrigin(Box<Origins<'a>>),
}

struct Checker<'a> {
    files: Files<'a>,
    distinct: Distinct<Row>,
    /// The position of the commonest row, which is worth not hashing.
    no_rule: u32,
}

const NO_RULE: Row = Ok((true, None));

impl Files<'_> {
    #[inline(always)]
    fn check(&mut self, cell: Cell<'_>) -> Row {
        let url = match cell {
            Cell::Null | Cell::Text([]) => return Err(Unchecked::Missing),
            Cell::Number(number) if number.is_nan() => return Err(Unchecked::Missing),
            Cell::Text(url) => url,
            _ => return Err(Unchecked::NotText),
        };
        let robots = match self {
            Self::One(robots) => robots,
            Self::ByOrigin(origins) => origins.governing(url)?.ok_or(Unchecked::NoRobots)?,
        };
        Ok(robots.check(url)?)
    }
}

impl Reader for Checker<'_> {
    type Answer = u32;

    #[inline(always)]
    fn read(&mut self, cell: Cell<'_>) -> u32 {
        match self.files.check(cell) {
            NO_RULE => self.no_rule,
            row => self.distinct.position(row),
        }
    }
}

/// The answer and deciding line for each URL, from one `Robots` or from a mapping by origin.
#[pyfunction]
pub fn check_column(
    urls: Column<'_>,
    robots: &Bound<'_, PyAny>,
    agent: Option<&str>,
    profile: Option<&str>,
) -> PyResult<Table> {
    let supplied: Vec<_>;
    let files = if let Ok(robots) = robots.cast::<Robots>() {
        if agent.or(profile).is_some() {
            return Err(PyTypeError::new_err(
                "a Robots has its own agent and profile: give them to Robots()",
            ));
        }
        Files::One(&robots.get().0)
    } else if let Ok(mapping) = robots.cast::<PyMapping>() {
        supplied = mapping.items()?.extract()?;
        let agent = Agent::new(agent.unwrap_or("Googlebot")).or_raise()?;
        Files::ByOrigin(Origins::new(&supplied, agent, named(profile)?)?.into())
    } else {
        return Err(wrong_type("a Robots, or a mapping of origins to Robots or bodies", robots));
    };
    let mut distinct = Distinct::new();
    let mut checker = Checker { files, no_rule: distinct.position(NO_RULE), distinct };
    let positions = urls.read(&mut checker)?;
    Ok((fields(checker.distinct.rows()), positions.into()))
}

fn fields(rows: &[Row]) -> Vec<Field> {
    let answer = |row: &Row| row.map_or(UNKNOWN, |(allowed, _)| if allowed { ALLOWED } else { BLOCKED });
    let reason = |row: &Row| row.err().map(|reason| REASONS[reason as usize]);
    vec![
        Field::categorical("robots", rows.iter().map(answer).map(Some), [ALLOWED, BLOCKED, UNKNOWN]),
        Field::numbers("robots_line", rows.iter().map(|row| row.ok()?.1)),
        Field::categorical("robots_reason", rows.iter().map(reason), REASONS),
    ]
}
