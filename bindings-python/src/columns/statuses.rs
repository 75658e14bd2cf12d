//! Columns of statuses and errors.

use crawlrules_core::bindings::Named;
use crawlrules_core::{
    Basis, Canonical, CrawlRate, ErrorDomain, Failure, IndexEffect, Outcome, Recorded, Rule, Unjudged,
    Verdict, classify_recorded,
};
use foldhash::HashMap;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::cells::{Cell, Reader};
use super::column::Column;
use super::table::{Distinct, Field, Table, UNKNOWN};
use crate::arguments::named;

/// Error texts can each name their own URL, so only this many are remembered.
const REMEMBERED_TEXTS: usize = 4096;

/// Reads cells, looking each distinct text or code up once.
#[derive(Default)]
struct Records {
    domain: Option<ErrorDomain>,
    texts: HashMap<Box<[u8]>, Recorded>,
    codes: HashMap<i32, Recorded>,
}

impl Records {
    fn text(&mut self, text: &[u8]) -> Recorded {
        if let Some(&known) = self.texts.get(text) {
            return known;
        }
        let recorded = Recorded::from_text(&String::from_utf8_lossy(text));
        if self.texts.len() < REMEMBERED_TEXTS {
            self.texts.insert(text.into(), recorded);
        }
        recorded
    }
}

impl Reader for Records {
    type Answer = Recorded;

    #[inline]
    fn read(&mut self, cell: Cell<'_>) -> Recorded {
        let recorded = match cell {
            Cell::Null => Recorded::Nothing,
            Cell::Number(number) => Recorded::from_number(number),
            Cell::Text(text) => self.text(text),
            Cell::Exception(recorded) => recorded,
            Cell::Other => Recorded::Unusable(Unjudged::Unrecognised),
        };
        match (recorded, self.domain) {
            (Recorded::Number(code), Some(domain)) => {
                *self.codes.entry(code).or_insert_with(|| recorded.as_code(domain))
            }
            _ => recorded,
        }
    }
}

/// The verdict's fields for each row of a column of statuses, one of errors, or both.
#[pyfunction]
pub fn classify_column(
    py: Python<'_>,
    statuses: Option<Column<'_>>,
    errors: Option<Column<'_>>,
    domain: Option<&str>,
    from_log: bool,
) -> PyResult<Table> {
    let read = |column: Option<Column<'_>>, domain| {
        column.map(|column| column.read(&mut Records { domain, ..Records::default() })).transpose()
    };
    let (statuses, errors) = (read(statuses, None)?, read(errors, named(domain)?)?);
    let length = match (statuses.as_ref().map(Vec::len), errors.as_ref().map(Vec::len)) {
        (Some(statuses), Some(errors)) if statuses != errors => {
            return Err(PyValueError::new_err(format!("there are {statuses} statuses but {errors} errors")));
        }
        (Some(length), _) | (_, Some(length)) => length,
        (None, None) => return Err(PyTypeError::new_err("give a column of statuses, of errors, or both")),
    };
    let mut distinct = Distinct::new();
    let positions: Vec<_> = py.detach(|| {
        let cell = |column: &Option<Vec<_>>, row| column.as_ref().map_or(Recorded::Nothing, |all| all[row]);
        let mut judge = |status: Recorded, error| {
            let status = if from_log { status.as_logged() } else { status };
            distinct.position(classify_recorded(status, error))
        };
        // Most rows hold a status alone.
        let mut by_status = [None; 1000];
        let rows = (0..length).map(|row| match (cell(&statuses, row), cell(&errors, row)) {
            (status @ Recorded::Number(number @ 0..1000), error @ Recorded::Nothing) => {
                *by_status[number as usize].get_or_insert_with(|| judge(status, error))
            }
            (status, error) => judge(status, error),
        });
        rows.collect()
    });
    Ok((fields(distinct.rows()), positions.into()))
}

type Row = Result<Verdict, Unjudged>;

fn names<T: Named>() -> impl Iterator<Item = &'static str> {
    T::ALL.iter().map(|value| value.name())
}

fn fields(rows: &[Row]) -> Vec<Field> {
    fn of_enum<T: Named>(name: &'static str, rows: &[Row], field: fn(&Verdict) -> T) -> Field {
        let values = rows.iter().map(|row| row.as_ref().ok().map(|verdict| field(verdict).name()));
        Field::categorical(name, values, names::<T>())
    }
    let verdicts = || rows.iter().map(|row| row.as_ref().ok());
    let rules = || Rule::ALL.iter().copied();
    vec![
        Field::categorical(
            "outcome",
            verdicts().map(|verdict| Some(verdict.map_or(UNKNOWN, |verdict| verdict.outcome().name()))),
            names::<Outcome>().chain([UNKNOWN]),
        ),
        of_enum::<IndexEffect>("index", rows, Verdict::index),
        of_enum::<CrawlRate>("crawl_rate", rows, Verdict::crawl_rate),
        of_enum::<Canonical>("canonical", rows, Verdict::canonical),
        Field::categorical(
            "failure",
            verdicts().map(|verdict| verdict?.failure().map(Named::name)),
            names::<Failure>(),
        ),
        Field::categorical(
            "label",
            verdicts().map(|verdict| verdict?.label()),
            rules().filter_map(Rule::label),
        ),
        of_enum::<Rule>("rule", rows, Verdict::rule),
        of_enum::<Basis>("basis", rows, Verdict::basis),
        Field::categorical(
            "explanation",
            verdicts().map(|verdict| verdict.map(Verdict::explanation)),
            rules().map(Rule::meaning),
        ),
        Field::categorical(
            "reason",
            rows.iter().map(|row| row.as_ref().err().map(|reason| reason.name())),
            Unjudged::ALL.map(Unjudged::name),
        ),
    ]
}
