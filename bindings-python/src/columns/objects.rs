//! Columns of Python objects.

use crawlrules_core::ClientError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString};

use super::cells::{Cell, Reader};
use crate::arguments::wrong_type;
use crate::client_error;

/// A smaller batch stays in the processor's cache, but taking the interpreter back can mean a wait.
const BATCH_BYTES: usize = 1 << 20;

/// Copies of some cells. Copying a text is quicker than keeping its object alive, which touches it thrice.
#[derive(Default)]
struct Batch {
    texts: Vec<u8>,
    cells: Vec<Copied>,
}

enum Copied {
    Text { length: usize },
    Whole(Cell<'static>),
}

pub fn read<R: Reader>(column: &Bound<'_, PyAny>, reader: &mut R) -> PyResult<Vec<R::Answer>> {
    if column.is_instance_of::<PyString>() || column.is_instance_of::<PyBytes>() {
        return Err(wrong_type("a column", column));
    }
    let py = column.py();
    let (mut answers, mut batch) = (Vec::new(), Batch::default());
    for object in column.try_iter()? {
        batch.add(&object?)?;
        if batch.texts.len() + size_of_val(&*batch.cells) >= BATCH_BYTES {
            py.detach(|| batch.drain(reader, &mut answers));
            py.check_signals()?;
        }
    }
    py.detach(|| batch.drain(reader, &mut answers));
    Ok(answers)
}

impl Batch {
    #[inline(always)]
    fn add(&mut self, object: &Bound<'_, PyAny>) -> PyResult<()> {
        let cell = if let Some(text) = text_of(object) {
            self.texts.extend_from_slice(text);
            Copied::Text { length: text.len() }
        } else {
            Copied::Whole(other_than_text(object)?)
        };
        self.cells.push(cell);
        Ok(())
    }

    fn drain<R: Reader>(&mut self, reader: &mut R, answers: &mut Vec<R::Answer>) {
        let mut texts = self.texts.as_slice();
        answers.extend(self.cells.drain(..).map(|copied| {
            reader.read(match copied {
                Copied::Text { length } => Cell::Text(texts.split_off(..length).unwrap_or_default()),
                Copied::Whole(cell) => cell,
            })
        }));
        self.texts.clear();
    }
}

#[inline(always)]
fn text_of<'a>(object: &'a Bound<'_, PyAny>) -> Option<&'a [u8]> {
    match object.cast::<PyString>() {
        Ok(text) => text.to_str().ok().map(str::as_bytes),
        Err(_) => object.cast::<PyBytes>().ok().map(PyBytesMethods::as_bytes),
    }
}

fn other_than_text(object: &Bound<'_, PyAny>) -> PyResult<Cell<'static>> {
    Ok(if object.is_none() {
        Cell::Null
    } else if object.is_exact_instance_of::<PyInt>() {
        object.extract::<i64>().map_or(Cell::Other, |number| Cell::Number(number as f64))
    } else if object.is_instance_of::<PyFloat>() {
        Cell::Number(object.extract()?)
    } else if object.is_instance_of::<PyBool>() {
        Cell::Other
    } else if matches!(object.get_type().name()?.to_str()?, "NAType" | "NaTType") {
        // Known by name, so that pandas need not be imported.
        Cell::Null
    } else if let Ok(number) = object.extract() {
        Cell::Number(number)
    } else if let Some(exception) = client_error::unwrapped(object) {
        Cell::Exception(ClientError::from_chain(&client_error::chain(&exception)?).into())
    } else {
        Cell::Other
    })
}
