//! The HTTP client that takes a [`crawlrules_core::Visit`] to its end. It moves bytes, and decides nothing.

mod failure;
mod fetcher;
mod resolver;

pub use fetcher::Fetcher;
pub use reqwest::{dns, header};
pub use resolver::SystemResolver;
