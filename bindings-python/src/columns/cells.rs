//! The cells of a column, whatever holds them.

use crawlrules_core::{ClientError, Recorded};
use pyo3::Borrowed;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString};

use super::arrow;
use crate::arguments::items;
use crate::client_error;

/// Objects are unpacked this many at a time. Each batch takes the interpreter back, which can mean a wait.
const BATCH: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Null,
    Number(f64),
    Text(&'a [u8]),
    Exception(Recorded),
    Other,
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn of_str(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }

    #[inline]
    fn of_object(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        Ok(if object.is_instance_of::<PyString>() {
            object.extract().map_or(Self::Other, Self::of_str)
        } else if object.is_none() {
            Self::Null
        } else if object.is_exact_instance_of::<PyInt>() {
            object.extract::<i64>().map_or(Self::Other, |number| Self::Number(number as f64))
        } else if object.is_instance_of::<PyFloat>() {
            Self::Number(object.extract()?)
        } else if object.is_instance_of::<PyBytes>() {
            Self::Text(object.extract()?)
        } else {
            Self::of_rare_object(&object)?
        })
    }

    fn of_rare_object(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        // pandas' nulls are known by name, so that pandas need not be imported.
        Ok(if matches!(object.get_type().name()?.to_str()?, "NAType" | "NaTType") {
            Self::Null
        } else if object.is_instance_of::<PyBool>() {
            Self::Other
        } else if let Ok(number) = object.extract() {
            Self::Number(number)
        } else if let Some(exception) = client_error::unwrapped(object) {
            Self::Exception(ClientError::from_chain(&client_error::chain(&exception)?).into())
        } else {
            Self::Other
        })
    }
}

/// Gives an answer for each cell, with the interpreter released.
pub trait Reader: Send {
    type Answer: Copy + Send + Sync;

    fn read(&mut self, cell: Cell<'_>) -> Self::Answer;
}

/// A column as `crawlrules.columns` hands it over.
#[derive(FromPyObject)]
pub struct Column<'py>(
    /// Arrow data, a flat buffer of doubles, or any iterable.
    Bound<'py, PyAny>,
    /// For a pandas categorical, each row's place in the first, or -1.
    Option<PyBuffer<i32>>,
);

impl Column<'_> {
    pub fn read<R: Reader>(&self, reader: &mut R) -> PyResult<Vec<R::Answer>> {
        let (py, answers) = (self.0.py(), read_values(&self.0, reader)?);
        let Some(codes) = &self.1 else { return Ok(answers) };
        let (codes, null) = (codes.to_vec(py)?, reader.read(Cell::Null));
        Ok(py.detach(|| codes.iter().map(|&code| *answers.get(code as usize).unwrap_or(&null)).collect()))
    }
}

fn read_values<R: Reader>(values: &Bound<'_, PyAny>, reader: &mut R) -> PyResult<Vec<R::Answer>> {
    let py = values.py();
    if let Some(chunks) = arrow::import(values)? {
        let mut answers = Vec::with_capacity(chunks.iter().map(|chunk| chunk.len()).sum());
        py.detach(|| chunks.iter().for_each(|chunk| arrow::read(chunk, reader, &mut answers)));
        return Ok(answers);
    }
    if let Ok(numbers) = PyBuffer::<f64>::get(values) {
        // Another thread may write to the buffer once the interpreter is released.
        let numbers = numbers.to_vec(py)?;
        return Ok(py.detach(|| numbers.iter().map(|&number| reader.read(Cell::Number(number))).collect()));
    }
    let objects = items(values)?;
    let (mut answers, mut cells) = (Vec::with_capacity(objects.len()), Vec::new());
    for batch in objects.as_slice().chunks(BATCH) {
        for object in batch {
            cells.push(Cell::of_object(object.as_borrowed())?);
        }
        py.detach(|| answers.extend(cells.drain(..).map(|cell| reader.read(cell))));
        py.check_signals()?;
    }
    Ok(answers)
}
