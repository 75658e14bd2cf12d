//! The pieces of HTTP that the rules read.

pub(crate) mod dates;
pub(crate) mod response;
pub(crate) mod url;
