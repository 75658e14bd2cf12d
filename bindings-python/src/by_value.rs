//! What makes a class of plain fields compare, pickle and print by those fields.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub fn values<'py>(object: &Bound<'py, PyAny>, fields: &[&str]) -> PyResult<Bound<'py, PyTuple>> {
    let values: PyResult<Vec<_>> = fields.iter().map(|name| object.getattr(*name)).collect();
    PyTuple::new(object.py(), values?)
}

/// `$fields` are the names that the class's constructor takes, in order.
macro_rules! by_value {
    ($class:ident, $fields:expr) => {
        #[pymethods]
        impl $class {
            /// The fields as a dictionary.
            fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, pyo3::types::PyDict>> {
                let pairs = $fields.into_iter().zip(crate::by_value::values(this, &$fields)?);
                pyo3::types::IntoPyDict::into_py_dict(pairs, this.py())
            }

            fn __eq__(this: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
                crate::by_value::values(this, &$fields)?.eq(crate::by_value::values(other, &$fields)?)
            }

            fn __hash__(this: &Bound<'_, Self>) -> PyResult<isize> {
                crate::by_value::values(this, &$fields)?.hash()
            }

            fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
                Ok((this.get_type(), crate::by_value::values(this, &$fields)?))
            }

            fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
                crate::results::describe(this, &$fields)
            }
        }
    };
}
pub(crate) use by_value;
