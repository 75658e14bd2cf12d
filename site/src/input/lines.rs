//! Numbered lines of bounded length, ended by LF, CRLF or CR.

use std::io::{self, BufRead};

use crate::limits;

pub struct Lines<R> {
    source: R,
    limit: usize,
    text: Vec<u8>,
    number: u64,
    after_carriage_return: bool,
}

pub struct Line<'a> {
    pub number: u64,
    /// Trimmed, and cut at the limit.
    pub text: &'a [u8],
    exceeded_limit: Option<usize>,
}

impl<'a> Line<'a> {
    /// The text, or why it is not all there.
    pub fn whole(&self) -> Result<&'a [u8], String> {
        self.exceeded_limit
            .map_or(Ok(self.text), |limit| Err(format!("the line is over the limit of {} MiB", limit >> 20)))
    }
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R, limit: usize) -> Self {
        Self { source, limit, text: Vec::new(), number: 0, after_carriage_return: false }
    }

    /// The number of the line last read, or being read when an error came.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The next line that is not blank.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        while let Some(length) = self.fill()? {
            if !self.text.trim_ascii().is_empty() {
                let exceeded_limit = (length > self.limit).then_some(self.limit);
                return Ok(Some(Line { number: self.number, text: self.text.trim_ascii(), exceeded_limit }));
            }
        }
        Ok(None)
    }

    /// Reads one line, and gives its full length.
    fn fill(&mut self) -> io::Result<Option<usize>> {
        self.text.clear();
        self.number += 1;
        if std::mem::take(&mut self.after_carriage_return) && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        let mut length = 0;
        while length <= limits::ENDLESS_LINE_BYTES {
            let available = self.source.fill_buf()?;
            if available.is_empty() {
                return Ok((length > 0).then_some(length));
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let taken = end.unwrap_or(available.len());
            self.text.extend_from_slice(&available[..taken.min(self.limit - self.text.len())]);
            self.after_carriage_return = available.get(taken) == Some(&b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            length += taken;
            if end.is_some() {
                return Ok(Some(length));
            }
        }
        Err(io::Error::other(format!("no line ends within {} MiB", limits::ENDLESS_LINE_BYTES >> 20)))
    }
}
