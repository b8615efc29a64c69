//! A build that is ready to be applied, or to be dropped.

use std::time::Instant;

use super::diagnostics::Options;
use super::update::SdkUpdate;
use crate::diagnostic::Diagnostic;
use crate::output::{Changes, Output};

/// A prepared build holds the output's lock, and its new files wait on the output's stage.
pub struct Prepared {
    pub diagnostics: Vec<Diagnostic>,
    pub(super) started: Instant,
    pub(super) options: Options,
    /// The output folder, unless it could not be opened.
    pub(super) output: Option<Output>,
    /// What the build would change, unless errors stop it.
    pub(super) update: Option<SdkUpdate>,
}

impl Prepared {
    /// A build that has done nothing yet.
    pub(super) fn new(options: Options) -> Self {
        Self { diagnostics: Vec::new(), started: Instant::now(), options, output: None, update: None }
    }

    /// What would change on disk, unless errors stop the build.
    pub fn changes(&self) -> Option<&Changes> {
        self.update.as_ref().map(|update| &update.changes)
    }

    /// All that this build would report without `--force`.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let objections = self.update.into_iter().flat_map(|update| update.objections);
        self.diagnostics.into_iter().chain(objections).collect()
    }

    pub fn manifest_is_stale(&self) -> bool {
        self.changes().is_some_and(|changes| !changes.is_empty())
    }

    /// Whether the build would drop a kind that the SDK on disk has.
    pub fn removes_kinds(&self) -> bool {
        self.update.as_ref().is_some_and(|update| update.removes_kinds)
    }

    pub fn has_made_folder(&self) -> bool {
        self.output.as_ref().is_some_and(Output::has_made_folder)
    }

    /// Changes the output folder, and returns the update if that succeeded. If `last_step` fails, all is undone.
    pub(super) fn commit(&mut self, last_step: impl FnOnce() -> Result<(), Diagnostic>) -> Option<SdkUpdate> {
        let (output, mut update) = self.output.as_ref().zip(self.update.take())?;
        if !self.options.force && !update.objections.is_empty() {
            self.diagnostics.append(&mut update.objections);
            return None;
        }
        match output.commit(&update.changes, last_step) {
            Ok(warnings) => {
                self.diagnostics.extend(warnings);
                update.take_stamps();
                Some(update)
            }
            Err(errors) => {
                self.diagnostics.extend(errors);
                None
            }
        }
    }
}
