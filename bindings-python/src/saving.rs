//! `save`, `load` and pickling, which are the same for every class that has them.

/// `$save` gives an instance's bytes, and `$wrap` makes an instance of the core's value.
macro_rules! saving {
    ($class:ident, $save:expr, $wrap:expr) => {
        #[pymethods]
        impl $class {
            /// As bytes that `load` reads, in any language.
            fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
                let save: fn(&Self, Python<'_>) -> PyResult<Vec<u8>> = $save;
                save(self, py)
            }

            /// Reads what `save` wrote. Damaged data raises ValueError.
            #[staticmethod]
            fn load(py: Python<'_>, data: Text<'_>) -> PyResult<Self> {
                let load = || crawlrules_core::$class::load(&data.bytes);
                crate::results::sized_work(py, data.bytes.len(), load).map($wrap).or_raise()
            }

            // A pickle holds the saved form, so it keeps opening in later releases.
            fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
                Ok((this.get_type().getattr("load")?, (this.get().save(this.py())?,)))
            }
        }
    };
}
pub(crate) use saving;
