//! `.k8sgen-lock`: keeps two writers apart, and holds a writer's intents until its manifest is in place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::stage::{Stage, vanished};
use crate::diagnostic::Diagnostic;
use crate::stamp::Stamp;

pub const LOCK: &str = ".k8sgen-lock";

/// Held until it is dropped, or the process ends.
pub struct Lock {
    file: File,
    path: PathBuf,
    stage: Stage,
    /// Whether we made the file, and have had no reason yet to leave it there.
    is_provisional: AtomicBool,
}

impl Lock {
    /// Waits for the lock, if the folder has one. It creates nothing, so it works on a read-only SDK.
    pub fn existing(out: &Path) -> Result<Option<Self>, Diagnostic> {
        loop {
            match Self::acquire(out) {
                Ok(None) => {}
                Ok(lock) => return Ok(lock),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    return Ok(None);
                }
                Err(error) => return Err(Diagnostic::io("lock", &out.join(LOCK), &error)),
            }
        }
    }

    /// A lock file that this makes is removed again, unless the lock is kept or holds intents.
    pub fn create(out: &Path) -> Result<Self, Diagnostic> {
        loop {
            fs::create_dir_all(out).map_err(|error| Diagnostic::io("create", out, &error))?;
            let path = out.join(LOCK);
            let is_new = match File::create_new(&path) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(Diagnostic::io("create", &path, &error));
                }
                created => created.is_ok(),
            };
            if let Some(lock) = Self::existing(out)? {
                lock.is_provisional.store(is_new, Relaxed);
                return Ok(lock);
            }
        }
    }

    /// Gives nothing if the file was replaced while we waited for it.
    fn acquire(out: &Path) -> io::Result<Option<Self>> {
        let path = &out.join(LOCK);
        // Intents are written to it, so a link from a repository must not lead us to another file.
        if !fs::symlink_metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let file = OpenOptions::new().read(true).write(true).open(path).or_else(|_| File::open(path))?;
        file.lock()?;
        Ok(is_at(&file, path)?.then(|| Self {
            file,
            path: path.into(),
            stage: Stage::new(out),
            is_provisional: false.into(),
        }))
    }

    /// Fails if the file has gone, as with its folder, since others then no longer wait for us.
    pub fn check(&self) -> Result<(), Diagnostic> {
        if is_at(&self.file, &self.path).unwrap_or(false) { Ok(()) } else { Err(vanished(&self.path)) }
    }

    /// Lets go of the lock, and removes its file.
    pub fn remove(self) {
        self.is_provisional.store(true, Relaxed);
    }

    pub fn keep(&self) {
        self.is_provisional.store(false, Relaxed);
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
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

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(Stamp::of(&file.metadata()?).is_same_file(Stamp::of(&fs::metadata(path)?)))
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.stage.strike();
        if *self.is_provisional.get_mut() && self.intents().is_empty() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
