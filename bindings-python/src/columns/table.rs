//! A result as its few distinct rows and each row's position among them. The caller's library expands it.

use std::hash::Hash;

use arrow_array::ffi::to_ffi;
use arrow_array::{Array, UInt32Array};
use foldhash::{HashMap, HashSet};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList};

use super::arrow::unusable;

/// The category of a row that cannot be judged.
pub const UNKNOWN: &str = "unknown";

pub type Table = (Vec<Field>, Positions);

/// One column of the distinct rows: its name, its values and, unless they are numbers, its categories.
#[derive(IntoPyObject)]
pub struct Field(&'static str, Values, Option<Vec<&'static str>>);

#[derive(IntoPyObject)]
enum Values {
    Numbers(Vec<Option<u32>>),
    Names(Vec<Option<&'static str>>),
}

/// Numbers rows in order of first appearance.
pub struct Distinct<T> {
    rows: Vec<T>,
    positions: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub fn new() -> Self {
        Self { rows: Vec::new(), positions: HashMap::default() }
    }

    #[inline]
    pub fn position(&mut self, row: T) -> u32 {
        *self.positions.entry(row).or_insert_with_key(|row| {
            self.rows.push(row.clone());
            self.rows.len() as u32 - 1
        })
    }

    pub fn rows(&self) -> &[T] {
        &self.rows
    }
}

impl Field {
    pub fn numbers(name: &'static str, values: impl Iterator<Item = Option<u32>>) -> Self {
        Self(name, Values::Numbers(values.collect()), None)
    }

    pub fn categorical(
        name: &'static str,
        values: impl Iterator<Item = Option<&'static str>>,
        categories: impl IntoIterator<Item = &'static str>,
    ) -> Self {
        let mut seen = HashSet::default();
        let categories = categories.into_iter().filter(|category| seen.insert(*category)).collect();
        Self(name, Values::Names(values.collect()), Some(categories))
    }
}

/// Each row's position among the distinct rows, which NumPy and Arrow libraries read without a copy.
#[pyclass(frozen, module = "crawlrules._native")]
pub struct Positions(UInt32Array);

impl From<Vec<u32>> for Positions {
    fn from(positions: Vec<u32>) -> Self {
        Self(positions.into())
    }
}

#[pymethods]
impl Positions {
    /// The item of `values` at each position.
    fn pick<'py>(&self, values: &Bound<'py, PyList>) -> PyResult<Bound<'py, PyList>> {
        let (py, values): (_, Vec<_>) = (values.py(), values.iter().collect());
        PyList::new(py, self.0.values().iter().map(|&position| &values[position as usize]))
    }

    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.0.len(),))?;
        interface.set_item("typestr", "=u4")?;
        interface.set_item("data", (self.0.values().as_ptr().expose_provenance(), read_only))?;
        Ok(interface)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<(Bound<'py, PyCapsule>, Bound<'py, PyCapsule>)> {
        // The interface lets a producer answer in its own type.
        drop(requested_schema);
        let (array, schema) = to_ffi(&self.0.to_data()).map_err(unusable)?;
        Ok((
            PyCapsule::new_with_value(py, schema, c"arrow_schema")?,
            PyCapsule::new_with_value(py, array, c"arrow_array")?,
        ))
    }
}
