//! URLs given one by one, and in a list.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::{Lines, buffered, check_url_count, decoded, open, reading};
use crate::{Progress, limits};

/// The URLs of a job.
#[derive(Default)]
pub struct Urls {
    given: Vec<GivenUrl>,
    list: Option<PathBuf>,
}

pub struct GivenUrl {
    /// Its line, if it came from a list.
    pub line: Option<u64>,
    pub text: String,
}

impl Urls {
    /// `given` come first, then those of `list`: a file with one URL a line, or `-` for standard input.
    pub fn new(given: Vec<String>, list: Option<PathBuf>) -> Self {
        Self { given: given.into_iter().map(|text| GivenUrl { line: None, text }).collect(), list }
    }

    /// Reads the list now, and not when the job starts.
    pub fn load(&mut self) -> Result<()> {
        self.given
            .extend(self.list.take().map(|path| read_url_list(&path)).transpose()?.into_iter().flatten());
        Ok(())
    }

    pub(crate) fn read(mut self) -> Result<Vec<GivenUrl>> {
        self.load()?;
        let urls = self.given;
        ensure!(!urls.is_empty(), "the list has no URL");
        Ok(urls)
    }
}

pub fn read_url_list(path: &Path) -> Result<Vec<GivenUrl>> {
    reading(path, || {
        let source = decoded(open(path, &Progress::default())?, None);
        let mut lines = Lines::new(buffered(source), limits::LINE_BYTES);
        let mut urls = Vec::new();
        while let Some(line) = lines.next_line()? {
            if line.text.starts_with(b"#") {
                continue;
            }
            // A line that was cut is far past the core's limit on a URL, which then refuses it.
            let text = str::from_utf8(line.text)
                .map_err(|_| anyhow!("line {} is not UTF-8: save the list as UTF-8", line.number))?;
            urls.push(GivenUrl { line: Some(line.number), text: text.trim().into() });
            check_url_count(urls.len())?;
        }
        Ok(urls)
    })
}
