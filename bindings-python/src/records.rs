//! Small read-only results, which compare by value and pickle.

use crawlrules_core as core;
use crawlrules_core::Time;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::results::{Member, describe};
use crate::verdict;

/// Defines a class with one attribute for each field of a core value.
macro_rules! record {
    ($(#[$doc:meta])* $class:ident($value:ident, $py:ident) { $($(#[$field_doc:meta])* $field:ident: $get:expr,)+ }) => {
        $(#[$doc])*
        #[pyclass(frozen, module = "crawlrules")]
        pub struct $class {
            $($(#[$field_doc])* #[pyo3(get)] $field: Py<PyAny>,)+
        }

        impl $class {
            pub fn of($py: Python<'_>, $value: &core::$class) -> PyResult<Self> {
                Ok(Self { $($field: pyo3::IntoPyObjectExt::into_py_any($get, $py)?,)+ })
            }

            fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
                PyTuple::new(py, [$(&self.$field),+])
            }
        }

        #[pymethods]
        impl $class {
            #[new]
            #[allow(clippy::too_many_arguments, reason = "one for each field")]
            fn new($($field: Py<PyAny>),+) -> Self {
                Self { $($field),+ }
            }

            /// The fields as a dictionary.
            fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
                pyo3::types::IntoPyDict::into_py_dict([$((stringify!($field), &self.$field)),+], py)
            }

            fn __eq__(&self, other: &Bound<'_, Self>) -> PyResult<bool> {
                self.values(other.py())?.eq(other.get().values(other.py())?)
            }

            fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
                self.values(py)?.hash()
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
                Ok((py.get_type::<Self>(), self.values(py)?))
            }

            fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
                describe(this, &[$(stringify!($field)),+])
            }
        }
    };
}

record! {
    /// A robots.txt answer, and the line behind it.
    Explanation(explanation, py) {
        /// Whether the URL may be fetched.
        allowed: explanation.allowed,
        /// The deciding line, from 1, or None if no rule matched.
        line: explanation.line,
        /// That rule, such as "Disallow: /cart".
        rule: &explanation.rule,
        /// The cause, in a few words.
        reason: explanation.reason,
    }
}

record! {
    /// One problem in a robots.txt file.
    Finding(finding, py) {
        /// The line, from 1.
        line: finding.line,
        /// A stable name for this kind of problem.
        code: Member(finding.code),
        /// "error", "warning" or "note".
        severity: Member(finding.severity),
        /// What Google does as a result.
        message: &finding.message,
        /// What to change.
        fix: &finding.fix,
    }
}

record! {
    /// One answer that a new robots.txt file reverses.
    Flip(flip, py) {
        /// The URL, as given.
        url: &flip.url,
        /// The crawler, as given.
        agent: &flip.agent,
        /// The old file's answer and line.
        before: Explanation::of(py, &flip.before)?,
        /// The new file's answer and line.
        after: Explanation::of(py, &flip.after)?,
    }
}

record! {
    /// One redirect that was followed.
    Hop(hop, py) {
        /// The URL that redirected.
        url: hop.url.as_str(),
        /// Its status.
        status: hop.verdict.status(),
        /// Where it pointed.
        target: hop.target.as_str(),
        /// Its own verdict.
        verdict: verdict::wrap(py, &hop.verdict)?,
    }
}

record! {
    /// Where a URL stands in the index at one moment.
    UrlStatus(status, py) {
        /// Its state, such as "at_risk".
        state: Member(status.state),
        /// Since when, in Unix seconds.
        since: status.since.map(Time::seconds),
        /// When errors drop it, or a temporary redirect becomes permanent, unless it is fixed first.
        fix_by: status.fix_by.map(Time::seconds),
        /// Where it redirects.
        target: &status.target,
    }
}

record! {
    /// What a page's robots meta tags and X-Robots-Tag headers ask of one crawler.
    Directives(directives, py) {
        /// Keep the page out of results.
        noindex: directives.noindex,
        /// Do not follow its links.
        nofollow: directives.nofollow,
        /// Show no text snippet or video preview.
        nosnippet: directives.nosnippet,
        /// Do not index its images.
        noimageindex: directives.noimageindex,
        /// Offer no translation.
        notranslate: directives.notranslate,
        /// Despite noindex, its content may be indexed where another page embeds it.
        indexifembedded: directives.indexifembedded,
        /// The longest snippet in characters; -1 is no limit.
        max_snippet: directives.max_snippet,
        /// The largest image preview.
        max_image_preview: directives.max_image_preview.map(Member),
        /// The longest video preview in seconds; -1 is no limit.
        max_video_preview: directives.max_video_preview,
        /// When the page leaves the results, in Unix seconds.
        unavailable_after: directives.unavailable_after.map(Time::seconds),
    }
}

pub fn hops(py: Python<'_>, hops: &[core::Hop]) -> PyResult<Vec<Hop>> {
    hops.iter().map(|hop| Hop::of(py, hop)).collect()
}
