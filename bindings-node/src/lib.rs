//! The native half of the `crawlrules` npm package. It converts arguments and results, and holds no rule.
//!
//! Making an object through Node-API costs about a microsecond, so hot calls return a boolean or a
//! number, and the rest return one string, mostly JSON. `lib/` wraps these functions and their handles in classes.

#![allow(missing_docs, reason = "lib/ documents the public API")]

pub mod arguments;
pub mod crawler;
pub mod direct;
pub mod handles;
pub mod parts;
pub mod results;
pub mod robots;
pub mod text;
pub mod verdict;
