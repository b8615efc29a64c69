//! One build's use of an output folder, from taking its lock to the commit.

use std::path::{Path, PathBuf};

use super::change::{Change, Content};
use super::changes::{Changes, Wanted};
use super::cleanup::clear_temporary_files;
use super::commit::commit;
use super::folder::Folder;
use super::lock::Lock;
use super::paths::MANIFEST;
use super::stage::Stage;
use super::survey::{Expected, Survey};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::progress::Progress;

/// An output folder that is open for one build. Dropping it discards the staged files and frees the lock.
///
/// What is staged stays staged, so a build that starts over after its first comparison must open the folder again.
pub struct Output {
    out: PathBuf,
    access: Access,
    has_made_folder: bool,
}

enum Access {
    /// The lock is held if the folder has one, so that no build writes meanwhile.
    Read(Option<Lock>),
    /// The stage comes first, since it must be dropped while the lock is held.
    Write { stage: Stage, lock: Lock },
    /// The folder is made only when there is something to write, so that bad inputs leave nothing behind.
    NoFolderYet,
    /// The lock could not be made. That matters only if there is something to write: a fresh SDK may be read-only.
    Refused(Diagnostic),
}

/// Another build has made the folder since the survey, which must therefore be taken again.
pub struct Overtaken;

impl Output {
    /// Opens the folder to compare it with what it should hold. Nothing is written, and the changes keep their text.
    pub fn for_reading(out: &Path, progress: &Progress) -> Result<Self, Diagnostic> {
        Ok(Self::new(out, Access::Read(Lock::existing(out, progress)?)))
    }

    /// Call this before reading the inputs, so that of two builds the one that reads later also writes later.
    pub fn for_writing(out: &Path, progress: &Progress) -> Result<Self, Diagnostic> {
        let access = match Lock::existing(out, progress)? {
            Some(lock) => Access::write(lock)?,
            None if Folder::open(out)?.is_some() => Access::create(out, progress).unwrap_or_else(Access::Refused),
            None => Access::NoFolderYet,
        };
        Ok(Self::new(out, access))
    }

    /// Opens the folder for writing, and makes it at once if need be.
    pub(super) fn create(out: &Path, progress: &Progress) -> Result<Self, Diagnostic> {
        Ok(Self::new(out, Access::create(out, progress)?))
    }

    fn new(out: &Path, access: Access) -> Self {
        Self { out: out.into(), access, has_made_folder: false }
    }

    /// `last_manifest` is the digest of the manifest that the last build printed, if that is known.
    pub fn survey(&self, last_manifest: Option<Digest>) -> Result<Survey, Diagnostic> {
        Survey::under_lock(&self.out, self.lock(), last_manifest)
    }

    /// Makes the folder of a build that writes, if it is still missing. Call this before the first comparison.
    pub fn create_folder(&mut self, survey: &Survey, progress: &Progress) -> Result<(), Overtaken> {
        if !matches!(self.access, Access::NoFolderYet) {
            return Ok(());
        }
        self.access = Access::create(&self.out, progress).unwrap_or_else(Access::Refused);
        let Access::Write { lock, .. } = &self.access else { return Ok(()) };
        self.has_made_folder = true;
        let is_overtaken = survey.folder.is_some() || lock.folder().has(MANIFEST) || lock.follows_interrupted_build();
        if is_overtaken { Err(Overtaken) } else { Ok(()) }
    }

    pub fn has_made_folder(&self) -> bool {
        self.has_made_folder
    }

    /// Returns the write that `file` calls for, and stages its text. If the file is in place, it gets its stamp instead.
    /// `before` is what an earlier build knew of its path.
    pub fn compare(
        &self,
        survey: &Survey,
        file: &mut Expected,
        before: Option<&Expected>,
        text: String,
    ) -> Option<Change> {
        let found = survey.mismatch(file, before)?;
        let content = match &self.access {
            Access::Write { stage, .. } => {
                Content { digest: file.digest, text: None, stamp: stage.put(&file.path, &text) }
            }
            _ => Content { digest: file.digest, text: Some(text), stamp: None },
        };
        Some(Change::write(file, content, found, survey))
    }

    /// Adds the removals to the `writes` that the comparisons gave, and stages the new manifest.
    pub fn changes(&self, survey: &Survey, wanted: Wanted, writes: Vec<Change>) -> Result<Changes, Diagnostic> {
        Ok(self.with_staged_manifest(Changes::find(survey, &wanted, writes)?))
    }

    /// The same for a folder that loses no file, and whose manifest is right but for the lines of `files`. It costs
    /// little however many others there are. `total` counts all the files of the SDK.
    pub fn amend(
        &self,
        survey: &Survey,
        files: Vec<&Expected>,
        total: usize,
        writes: Vec<Change>,
    ) -> Result<Changes, Diagnostic> {
        Ok(self.with_staged_manifest(Changes::amending(survey, files, total, writes)?))
    }

    fn with_staged_manifest(&self, changes: Changes) -> Changes {
        if let (Access::Write { stage, .. }, Some(text)) = (&self.access, &changes.new_manifest) {
            stage.put(MANIFEST, text);
        }
        changes
    }

    /// Carries out the changes and then `last_step`, which must itself be atomic. Returns the warnings.
    ///
    /// If anything fails, the folder is made as it was. Only if that fails too does one of the errors have
    /// `Code::RollbackFailed`. An edit by hand since the survey is such a failure, even in a forced build.
    pub fn commit(
        &self,
        changes: &Changes,
        last_step: impl FnOnce() -> Result<(), Diagnostic>,
    ) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let warnings = match &self.access {
            _ if changes.is_empty() => last_step().map(|()| Vec::new())?,
            Access::Write { stage, lock } => commit(lock, stage, changes, last_step)?,
            Access::Refused(error) => return Err(error.clone().into()),
            Access::Read(_) | Access::NoFolderYet => unreachable!("changes are committed only after they were staged"),
        };
        if let Some(lock) = self.lock() {
            lock.keep_file();
        }
        Ok(warnings)
    }

    pub(super) fn remove_manifest_and_lock(self) -> Result<(), Diagnostic> {
        let Some(lock) = self.lock() else { return Ok(()) };
        lock.folder().remove_file(MANIFEST).map_err(|error| lock.folder().error("remove", MANIFEST, &error))?;
        lock.remove_file()
    }

    fn lock(&self) -> Option<&Lock> {
        match &self.access {
            Access::Read(lock) => lock.as_ref(),
            Access::Write { lock, .. } => Some(lock),
            Access::NoFolderYet | Access::Refused(_) => None,
        }
    }
}

impl Access {
    fn create(out: &Path, progress: &Progress) -> Result<Self, Diagnostic> {
        Self::write(Lock::create(out, progress)?)
    }

    /// A killed build may have moved an edited file aside. It goes back first, so that the survey sees it.
    fn write(lock: Lock) -> Result<Self, Diagnostic> {
        match clear_temporary_files(lock.folder(), &lock.earlier_journal()).into_iter().next() {
            Some(error) => Err(error),
            None => Ok(Self::Write { stage: Stage::new(lock.folder().clone()), lock }),
        }
    }
}
