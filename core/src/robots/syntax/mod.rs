//! How a file's text becomes rules: its lines, its groups, the spelling of a pattern, and which rule wins.
//!
//! The matcher and lint both read a file through these.

pub(super) mod groups;
pub(super) mod lines;
pub(super) mod path;
pub(super) mod pattern;
pub(super) mod spelling;
