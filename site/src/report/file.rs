//! Writing a file so that a failure leaves the old one as it was.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::{Builder, NamedTempFile};

enum Destination {
    /// Renamed to this path once it is whole.
    Draft(NamedTempFile, PathBuf),
    /// A pipe, a device, or a file in a folder that cannot be written to.
    Direct,
}

fn destination(path: &Path) -> io::Result<Destination> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file() && !old.is_dir()) {
        return Ok(Destination::Direct);
    }
    let path = match old {
        // This refuses a folder or a read-only file, and follows a link.
        Some(_) => File::options().append(true).open(path).and_then(|_| path.canonicalize())?,
        None => std::path::absolute(path)?,
    };
    // Unlike a temporary file's, the permissions of `File::create_new` are the usual ones.
    match (Builder::new().make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft)), old) {
        (Ok(draft), Some(old)) => {
            draft.as_file().set_permissions(old.permissions()).map(|()| Destination::Draft(draft, path))
        }
        (Ok(draft), None) => Ok(Destination::Draft(draft, path)),
        (Err(error), Some(_)) if error.kind() == io::ErrorKind::PermissionDenied => Ok(Destination::Direct),
        (Err(error), _) => Err(error),
    }
}

/// Fails now if a report could not be written there, so that a long job is not lost. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    destination(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

pub fn replace_file(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    match destination(path)? {
        Destination::Direct => fill(&File::create(path)?),
        Destination::Draft(draft, path) => {
            fill(draft.as_file()).and_then(|()| Ok(draft.persist(path).map(drop)?))
        }
    }
}
