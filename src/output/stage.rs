//! `.k8sgen-stage`: where new files wait until all are written, so that no build holds its whole text in memory.
//!
//! It mirrors the output folder, so a new subfolder moves into place in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use crate::diagnostic::Diagnostic;

pub const STAGE: &str = ".k8sgen-stage";

/// Only the holder of the lock has one. The folder is made for the first file, and goes with the lock.
pub struct Stage {
    out: PathBuf,
    cleared: Once,
    failure: OnceLock<Diagnostic>,
}

impl Stage {
    pub(super) fn new(out: &Path) -> Self {
        Self { out: out.into(), cleared: Once::new(), failure: OnceLock::new() }
    }

    /// A failure is kept for [`Self::check`], since a build may have better reasons to stop.
    pub fn put(&self, path: &str, text: &str) {
        self.cleared.call_once(|| self.remove());
        if self.failure.get().is_none()
            && let Err(error) = create(&self.place(path), text)
        {
            let _ = self.failure.set(Diagnostic::io("write", &self.out.join(path), &error));
        }
    }

    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Where the file or folder `path` waits.
    pub(super) fn place(&self, path: &str) -> PathBuf {
        self.out.join(STAGE).join(path)
    }

    /// Whatever has that name, so that a link from a repository cannot lead a write elsewhere.
    fn remove(&self) {
        let folder = self.out.join(STAGE);
        let _ = fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder));
    }

    pub(super) fn strike(&self) {
        if self.cleared.is_completed() {
            self.remove();
        }
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path).or_else(|error| match (error.kind(), path.parent()) {
        (ErrorKind::NotFound, Some(folder)) => fs::create_dir_all(folder).and_then(|()| File::create_new(path)),
        _ => Err(error),
    })?;
    file.write_all(text.as_bytes())
}
