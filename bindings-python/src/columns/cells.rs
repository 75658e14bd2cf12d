//! The cells of a column.

use crawlrules_core::Recorded;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Null,
    Number(f64),
    Text(&'a [u8]),
    Exception(Recorded),
    Other,
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn of_str(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

/// Gives an answer for each cell, with the interpreter released.
pub trait Reader: Send {
    type Answer: Copy + Send + Sync;

    fn read(&mut self, cell: Cell<'_>) -> Self::Answer;
}
