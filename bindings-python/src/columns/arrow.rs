//! Arrow arrays, read in place through the PyCapsule interface.

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::types::{Decimal128Type, Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, downcast_dictionary_array, downcast_integer_array, make_array};
use arrow_schema::{ArrowError, DataType};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::cells::{Cell, Reader};

/// The chunks of an Arrow column, or `None` for any other object.
pub fn import(column: &Bound<'_, PyAny>) -> PyResult<Option<Vec<ArrayRef>>> {
    let chunks = if let Some(export) = column.getattr_opt("__arrow_c_stream__")? {
        let capsule = export.call0()?.cast_into::<PyCapsule>()?;
        let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: a capsule of this name holds an ArrowArrayStream, which its consumer may move out.
        let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream.cast().as_ptr()) };
        ArrayStreamReader::try_new(stream).and_then(Iterator::collect)
    } else if let Some(export) = column.getattr_opt("__arrow_c_array__")? {
        let capsules: (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) = export.call0()?.extract()?;
        let schema = capsules.0.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
        let array = capsules.1.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
        // SAFETY: capsules of these names hold an array and its schema, and they outlive the call.
        let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array.as_ptr()), schema.as_ref()) };
        data.map(|data| vec![make_array(data)])
    } else {
        return Ok(None);
    };
    let chunks: Vec<_> = chunks.map_err(unusable)?;
    match chunks.iter().map(|chunk| chunk.data_type()).find(|kind| kind.is_nested()) {
        Some(kind) => Err(PyTypeError::new_err(format!("expected one column of plain values, not {kind}"))),
        None => Ok(Some(chunks)),
    }
}

pub fn unusable(error: ArrowError) -> PyErr {
    PyTypeError::new_err(format!("cannot use this Arrow column: {error}"))
}

/// Appends the reader's answer for each row.
pub fn read<R: Reader>(array: &dyn Array, reader: &mut R, answers: &mut Vec<R::Answer>) {
    macro_rules! each {
        ($rows:expr, $cell:expr) => {
            answers.extend($rows.iter().map(|value| reader.read(value.map_or(Cell::Null, $cell))))
        };
    }
    match array.data_type() {
        DataType::Utf8 => each!(array.as_string::<i32>(), Cell::of_str),
        DataType::LargeUtf8 => each!(array.as_string::<i64>(), Cell::of_str),
        DataType::Utf8View => each!(array.as_string_view(), Cell::of_str),
        DataType::Binary => each!(array.as_binary::<i32>(), Cell::Text),
        DataType::LargeBinary => each!(array.as_binary::<i64>(), Cell::Text),
        DataType::BinaryView => each!(array.as_binary_view(), Cell::Text),
        DataType::Float16 => each!(array.as_primitive::<Float16Type>(), |n| Cell::Number(n.into())),
        DataType::Float32 => each!(array.as_primitive::<Float32Type>(), |n| Cell::Number(n.into())),
        DataType::Float64 => each!(array.as_primitive::<Float64Type>(), Cell::Number),
        DataType::Decimal128(_, scale) => {
            let unit = 10_f64.powi((*scale).into());
            each!(array.as_primitive::<Decimal128Type>(), |n| Cell::Number(n as f64 / unit));
        }
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => {
                let mut by_key = Vec::with_capacity(array.values().len());
                read(array.values(), reader, &mut by_key);
                let null = reader.read(Cell::Null);
                answers.extend(array.keys_iter().map(|key| key.map_or(null, |key| by_key[key])));
            }
            _ => unreachable!("the type is a dictionary"),
        ),
        _ => downcast_integer_array!(
            array => each!(array, |n| Cell::Number(n as f64)),
            _ => {
                let nulls = array.logical_nulls();
                let is_null = |row| nulls.as_ref().is_some_and(|nulls| nulls.is_null(row));
                let cells = (0..array.len()).map(|row| if is_null(row) { Cell::Null } else { Cell::Other });
                answers.extend(cells.map(|cell| reader.read(cell)));
            }
        ),
    }
}
