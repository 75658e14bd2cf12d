//! A number for each distinct URL.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use crawlrules_core::{Error, HttpUrl};
use indexmap::IndexSet;

#[derive(Default)]
pub struct UrlTable(IndexSet<ByText, foldhash::fast::RandomState>);

impl UrlTable {
    /// Most lines repeat a URL in its normal form, and then need no parsing.
    pub fn number(&mut self, text: &[u8]) -> Result<u32, Error> {
        Ok(match self.0.get_index_of(text) {
            Some(number) => number,
            None => self.0.insert_full(ByText(HttpUrl::parse(text)?)).0,
        } as u32)
    }

    pub fn get(&self, number: usize) -> &HttpUrl {
        &self.0[number].0
    }

    /// In order of number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &HttpUrl> {
        self.0.iter().map(|entry| &entry.0)
    }
}

#[derive(PartialEq, Eq)]
struct ByText(HttpUrl);

impl Borrow<[u8]> for ByText {
    fn borrow(&self) -> &[u8] {
        self.0.as_str().as_bytes()
    }
}

impl Hash for ByText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_str().as_bytes().hash(state);
    }
}
