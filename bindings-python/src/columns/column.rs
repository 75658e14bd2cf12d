//! A column, whatever holds it.

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use super::cells::{Cell, Reader};
use super::{arrow, objects};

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
    objects::read(values, reader)
}
