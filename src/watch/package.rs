//! One package under watch: its builder, whether it is due, and what was last reported of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashSet;

use super::build_state::BuildState;
use super::message::{FileEvent, Message};
use super::own_writes::OwnWrites;
use super::package_setup::PackageSetup;
use super::scope::{Impact, Scope};
use super::unfinished::InputCheck;
use super::update::{Observer, Update};
use crate::build::{Builder, Options, Prepared, Report, Trust};
use crate::diagnostic::Diagnostic;
use crate::output::MANIFEST;
use crate::source::{Follower, LocalPath};

/// What is known of the files in the output folder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OutputState {
    /// The files are as the last build left them, so the next build need not look at them all.
    AsBuilt,
    /// Events may have been missed.
    Unknown,
    /// Someone else has changed one since the last build began.
    Touched,
}

/// Whether the scope covers the SDK. The scope takes the SDK's folders from the manifest, which may be out of date.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coverage {
    /// No build has succeeded since the scope was measured.
    Unconfirmed,
    Complete,
    /// A build may have written to a folder that is not watched.
    Incomplete,
}

pub struct WatchedPackage {
    setup: PackageSetup,
    builder: Builder,
    /// `force` holds only until a build has been written, so that no later edit by hand is lost.
    options: Options,
    state: BuildState,
    output: OutputState,
    /// The input files that events have named since the last build began, unless any input may have changed.
    changed_files: Option<FxHashSet<PathBuf>>,
    scope: Scope,
    coverage: Coverage,
    own_writes: OwnWrites,
    last_input_change: Option<Instant>,
    /// When the package first waited for an unfinished input, if it has since its last build.
    waiting_since: Option<Instant>,
    last_report: Option<Report>,
    _follower: Follower,
}

/// A build that has written nothing yet. Dropping it leaves its package due.
pub struct PendingBuild {
    prepared: Prepared,
    began: SystemTime,
}

impl PendingBuild {
    pub fn has_made_folder(&self) -> bool {
        self.prepared.has_made_folder()
    }

    /// Whether it does what a half-written input would make it do.
    fn is_suspect(&self) -> bool {
        self.prepared.removes_kinds() || self.prepared.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl WatchedPackage {
    pub fn new(setup: PackageSetup, builder: Builder, options: Options, sender: &Sender<Message>) -> Self {
        let sender = sender.clone();
        let follower = builder.sources().follow(Arc::new(move || _ = sender.send(Message::RemoteSourceChanged)));
        Self {
            setup,
            builder,
            options,
            state: BuildState::new(),
            output: OutputState::Unknown,
            changed_files: None,
            scope: Scope::default(),
            coverage: Coverage::Unconfirmed,
            own_writes: OwnWrites::default(),
            last_input_change: None,
            waiting_since: None,
            last_report: None,
            _follower: follower,
        }
    }

    pub fn setup(&self) -> &PackageSetup {
        &self.setup
    }

    /// Whether its next build would overwrite edits by hand in `out`.
    pub fn is_forcing(&self, out: &Path) -> bool {
        self.options.force && self.setup.config.out == out
    }

    pub fn state(&self) -> BuildState {
        self.state
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn last_update(&self) -> Option<Update> {
        self.last_report.clone().map(Update::Build)
    }

    pub fn is_failing(&self) -> bool {
        self.last_report.as_ref().is_some_and(Report::has_errors)
    }

    pub fn has_changed_since_preparing(&self) -> bool {
        self.state.has_unseen_change()
    }

    pub fn has_touched_output(&self) -> bool {
        self.output == OutputState::Touched
    }

    pub fn has_unwatched_output(&self) -> bool {
        self.coverage == Coverage::Incomplete
    }

    /// Works out the scope from the disk as it is now. Returns whether it has changed.
    pub fn measure_scope(&mut self) -> bool {
        let mut paths = self.builder.sources().local_paths();
        paths.extend(self.setup.lock_file.clone().map(LocalPath::File));
        let scope = Scope::of_package(&self.setup.config, &paths);
        self.coverage = Coverage::Unconfirmed;
        std::mem::replace(&mut self.scope, scope) != self.scope
    }

    /// Makes the package due if the event matters to it.
    pub fn on_file_event(&mut self, event: &FileEvent) -> Impact {
        let impact = self.scope.impact(event);
        // A watch ends with its folder, even if our own build has put the folder back.
        let has_lost_watch = impact == Impact::Folders && self.scope.watches(&event.path);
        if impact == Impact::None || (!has_lost_watch && self.own_writes.caused(event)) {
            return Impact::None;
        }
        let is_output = self.scope.is_output(&event.path);
        if is_output {
            self.output = OutputState::Touched;
            self.state.on_change();
        }
        if !is_output || self.scope.is_input(&event.path) {
            self.on_input_change(event.time, Some(event.path.as_path()).filter(|_| impact == Impact::File));
        }
        impact
    }

    /// Without a `file`, any input may have changed.
    pub fn on_input_change(&mut self, time: Instant, file: Option<&Path>) {
        match (&mut self.changed_files, file) {
            (Some(changed), Some(file)) => _ = changed.insert(file.into()),
            _ => self.changed_files = None,
        }
        self.last_input_change = Some(time);
        self.state.on_change();
    }

    /// Makes the package due, and its next build look at every file, because events may have been missed.
    pub fn distrust_events(&mut self) {
        self.changed_files = None;
        if self.output == OutputState::AsBuilt {
            self.output = OutputState::Unknown;
        }
        self.state.on_change();
    }

    /// Makes the package due, and its next build print its line even if it writes no file.
    pub fn report_next_build(&mut self) {
        self.last_report = None;
        self.state.on_change();
    }

    /// Builds at once, trusting neither events nor recent downloads.
    pub fn rebuild(&mut self, observer: &mut dyn Observer) -> Report {
        self.distrust_events();
        self.builder.sources().expire_fetches();
        let build = self.prepare();
        self.apply(build, observer)
    }

    pub fn prepare(&mut self) -> PendingBuild {
        self.state.on_build_begun();
        if self.output == OutputState::Touched {
            self.output = OutputState::Unknown;
        }
        let changed_files = self.changed_files.replace(FxHashSet::default());
        let trust = Trust { is_output_untouched: self.output == OutputState::AsBuilt, changed_files };
        PendingBuild { began: SystemTime::now(), prepared: self.builder.prepare(self.options, trust) }
    }

    /// Applies the build, unless it removes kinds or fails and may have read an unfinished input.
    pub fn apply_or_wait(&mut self, build: PendingBuild, is_polling: bool, observer: &mut dyn Observer) {
        if build.is_suspect() && self.has_unfinished_input(build.began, is_polling) {
            self.waiting_since.get_or_insert_with(Instant::now);
            self.state.start_waiting();
        } else {
            self.apply(build, observer);
        }
    }

    pub fn stop_waiting_if_finished(&mut self, is_polling: bool) {
        if self.state.is_waiting() && !self.has_unfinished_input(SystemTime::now(), is_polling) {
            self.state.stop_waiting();
        }
    }

    fn has_unfinished_input(&self, read_at: SystemTime, is_polling: bool) -> bool {
        let check = InputCheck {
            read_at,
            since_last_event: self.last_input_change.map_or(Duration::MAX, |time| time.elapsed()),
            waited: self.waiting_since.map_or(Duration::ZERO, |time| time.elapsed()),
            is_polling,
        };
        check.finds_unfinished(self.scope.input_files())
    }

    fn apply(&mut self, PendingBuild { prepared, .. }: PendingBuild, observer: &mut dyn Observer) -> Report {
        let paths = paths_to_change(&prepared);
        let mut report = self.builder.apply(prepared);
        self.state.on_build_applied();
        self.waiting_since = None;
        self.remember_output(&report, &paths);
        if report.outcome.is_some() {
            self.options.force = false;
            self.builder.describe_changes(&mut report);
        }
        let has_written = !paths.is_empty() && report.outcome.is_some();
        let has_new_diagnostics = self.last_report.as_ref().is_none_or(|last| last.diagnostics != report.diagnostics);
        if has_written || has_new_diagnostics || !report.changed_inputs.is_empty() {
            observer.update(&Update::Build(report.clone()));
            self.last_report = Some(report.clone());
        }
        report
    }

    /// Records what is known of the output after a build that set out to change `paths`.
    fn remember_output(&mut self, report: &Report, paths: &[String]) {
        if paths.is_empty() {
            self.own_writes.forget_removals();
        } else {
            self.own_writes = OwnWrites::after(report, paths);
        }
        if let Some(outcome) = &report.outcome {
            let is_watched = outcome.written.iter().all(|path| self.scope.covers_output(path));
            self.coverage = match self.coverage {
                Coverage::Unconfirmed if paths.is_empty() => Coverage::Complete,
                Coverage::Complete if is_watched => Coverage::Complete,
                _ => Coverage::Incomplete,
            };
        }
        if self.output != OutputState::Touched {
            let is_known = !report.has_errors() && self.coverage == Coverage::Complete;
            self.output = if is_known { OutputState::AsBuilt } else { OutputState::Unknown };
        }
    }
}

/// The files that a build would write or remove, the manifest among them, by their paths from the output folder.
fn paths_to_change(prepared: &Prepared) -> Vec<String> {
    let Some(changes) = prepared.changes().filter(|_| prepared.manifest_is_stale()) else { return Vec::new() };
    changes.files.iter().map(|change| change.path.clone()).chain([MANIFEST.into()]).collect()
}
