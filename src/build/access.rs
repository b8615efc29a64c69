//! What a build may do in the output folder, and when it takes the lock.

use std::path::Path;

use super::Interrupted;
use crate::diagnostic::Diagnostic;
use crate::output::{Lock, MANIFEST, Stage, Survey};

/// Taken before the inputs are read, so that of two builds the later one also writes last.
#[derive(Default)]
pub struct Access {
    lock: Option<Lock>,
    writes: bool,
    /// Why the lock could not be made. A fresh SDK in a read-only checkout needs none.
    refusal: Option<Diagnostic>,
    pub has_made_folder: bool,
}

impl Access {
    pub fn for_reading(out: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { lock: Lock::existing(out)?, ..Self::default() })
    }

    /// A missing folder is left to [`Self::make_folder`], so that bad inputs leave nothing behind.
    pub fn for_writing(out: &Path) -> Result<Self, Diagnostic> {
        let mut access = Self { writes: true, ..Self::for_reading(out)? };
        if access.lock.is_none() && out.exists() {
            access.create_lock(out);
        }
        Ok(access)
    }

    /// Fails if another build has made the folder and written to it since the survey.
    pub fn make_folder(&mut self, survey: &Survey) -> Result<(), Interrupted> {
        if !self.writes || self.lock.is_some() || self.refusal.is_some() {
            return Ok(());
        }
        self.create_lock(&survey.out);
        let Some(lock) = &self.lock else { return Ok(()) };
        self.has_made_folder = true;
        let is_overtaken = survey.exists() || survey.out.join(MANIFEST).exists() || !lock.intents().is_empty();
        if is_overtaken { Err(Interrupted) } else { Ok(()) }
    }

    fn create_lock(&mut self, out: &Path) {
        match Lock::create(out) {
            Ok(lock) => self.lock = Some(lock),
            Err(error) => self.refusal = Some(error),
        }
    }

    pub fn lock(&self) -> Option<&Lock> {
        self.lock.as_ref()
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.lock().filter(|_| self.writes).map(Lock::stage)
    }

    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.refusal.as_ref()
    }
}
