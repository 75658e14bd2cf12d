//! Lines that could not be judged. Every line may be one, so they are kept on disk.

use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

const IN_MEMORY_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Unjudged {
    pub file: String,
    pub line: u64,
    pub text: String,
    pub reason: String,
}

impl std::fmt::Display for Unjudged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} line {}: {}", self.file, self.line, self.reason)
    }
}

pub struct UnjudgedLines(Mutex<BufWriter<SpooledTempFile>>);

impl UnjudgedLines {
    pub fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(IN_MEMORY_BYTES)).into())
    }

    pub fn push(&mut self, line: &Unjudged) -> io::Result<()> {
        Ok(serde_json::to_writer(self.0.get_mut().unwrap_or_else(PoisonError::into_inner), line)?)
    }

    pub fn each(&self, mut take: impl FnMut(Unjudged) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.flush()?;
        file.rewind()?;
        let lines = serde_json::Deserializer::from_reader(BufReader::new(file.get_mut()));
        lines.into_iter().try_for_each(|line| take(line?))
    }
}
