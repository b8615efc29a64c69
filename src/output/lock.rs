//! `.k8sgen-lock`: keeps two writers apart, and holds a writer's intents until its manifest is in place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::stamp::Stamp;

pub const LOCK: &str = ".k8sgen-lock";

/// Held until it is dropped, or the process ends.
pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Waits for the lock, if the folder has one. It creates nothing, so it works on a read-only SDK.
    pub fn existing(out: &Path) -> Result<Option<Self>, Diagnostic> {
        let path = out.join(LOCK);
        loop {
            match Self::acquire(&path) {
                Ok(None) => {}
                Ok(lock) => return Ok(lock),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    return Ok(None);
                }
                Err(error) => return Err(Diagnostic::io("lock", &path, &error)),
            }
        }
    }

    pub fn create(out: &Path) -> Result<Self, Diagnostic> {
        loop {
            fs::create_dir_all(out).map_err(|error| Diagnostic::io("create", out, &error))?;
            let path = out.join(LOCK);
            let created = OpenOptions::new().append(true).create(true).open(&path);
            created.map_err(|error| Diagnostic::io("create", &path, &error))?;
            if let Some(lock) = Self::existing(out)? {
                return Ok(lock);
            }
        }
    }

    /// Gives nothing if the file was replaced while we waited for it.
    fn acquire(path: &Path) -> io::Result<Option<Self>> {
        // Intents are written to it, so a link from a repository must not lead us to another file.
        if !fs::symlink_metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let file = OpenOptions::new().read(true).write(true).open(path).or_else(|_| File::open(path))?;
        file.lock()?;
        let is_current = Stamp::of(&file.metadata()?).is_same_file(Stamp::of(&fs::metadata(path)?));
        Ok(is_current.then(|| Self { file, path: path.into() }))
    }

    /// What an interrupted build set out to write, as lines of a manifest.
    pub fn intents(&self) -> String {
        let mut bytes = Vec::new();
        let _ = (&self.file).rewind().and_then(|()| (&self.file).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Replaces all that follows the first `keep` bytes.
    pub fn record(&self, keep: usize, intents: &str) -> Result<(), Diagnostic> {
        let mut file = &self.file;
        let mut write = || {
            if file.metadata()?.len() != keep as u64 {
                file.set_len(keep as u64)?;
            }
            file.seek(io::SeekFrom::End(0))?;
            file.write_all(intents.as_bytes())
        };
        write().map_err(|error| {
            // The lock was opened for reading alone, and why is of more use than "bad file descriptor".
            let cause = OpenOptions::new().write(true).open(&self.path).err().unwrap_or(error);
            Diagnostic::io("write", &self.path, &cause)
        })
    }
}
