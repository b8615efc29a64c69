//! One package under watch: its builder, what concerns it, and what was last said of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::echo::Echoes;
use super::monitor::Hint;
use super::scope::{Concern, Scope};
use super::{Message, Observer, Update};
use crate::build::{Builder, Options, Prepared, Report, Trust};
use crate::config::PackageConfig;
use crate::diff::Diff;
use crate::model::Module;
use crate::output::MANIFEST;
use crate::progress::Progress;
use crate::project::Project;
use crate::source::{Follower, LOCK_FILE};

pub struct Package {
    /// Whether something may have changed since its last build began.
    pub is_due: bool,
    /// Whether that includes its output, by another hand than ours.
    pub is_output_touched: bool,
    /// Whether the output is as the last build left it, and all of it has been watched since.
    is_output_known: bool,
    /// Until a build has been written, so that no later edit by hand is lost.
    pub is_forced: bool,
    builder: Builder,
    /// Absent if it can pin none of the sources.
    lock_file: Option<PathBuf>,
    cache_root: Option<PathBuf>,
    scope: Scope,
    echoes: Echoes,
    /// Whether a build has found the manifest right, from which the scope was measured.
    is_scope_proven: bool,
    has_outgrown_scope: bool,
    last_report: Option<Report>,
    /// Those of the SDK on disk, if a build without errors wrote it.
    models: Option<Vec<Arc<Module>>>,
    _follower: Follower,
}

impl Package {
    pub fn new(
        project: &Project,
        config: &PackageConfig,
        is_forced: bool,
        progress: &Arc<Progress>,
        sender: Sender<Message>,
    ) -> Self {
        let Project { cache_root, policy, .. } = project;
        let builder = Builder::new(&project.config, config, cache_root.as_deref(), *policy, progress.clone());
        let has_remotes = config.sources.iter().any(|source| source.remote().is_some());
        Self {
            is_due: true,
            is_output_touched: false,
            is_output_known: false,
            is_forced,
            lock_file: project.config.file.as_ref().filter(|_| has_remotes).map(|file| file.with_file_name(LOCK_FILE)),
            _follower: builder.sources().follow(Arc::new(move || _ = sender.send(Message::Woken))),
            builder,
            cache_root: cache_root.clone(),
            scope: Scope::default(),
            echoes: Echoes::default(),
            is_scope_proven: false,
            has_outgrown_scope: false,
            last_report: None,
            models: None,
        }
    }

    pub fn is(&self, project: &Project, config: &PackageConfig) -> bool {
        self.config() == config && self.cache_root == project.cache_root
    }

    pub fn config(&self) -> &PackageConfig {
        self.builder.config()
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Returns whether it has changed.
    pub fn measure_scope(&mut self) -> bool {
        let mut paths = self.builder.sources().local_paths();
        paths.extend(self.lock_file.clone());
        let scope = Scope::of_package(self.config(), &paths, self.cache_root.as_deref());
        (self.is_scope_proven, self.has_outgrown_scope) = (false, false);
        std::mem::replace(&mut self.scope, scope) != self.scope
    }

    /// Whether a build has written to a folder that is not watched.
    pub fn has_outgrown_scope(&self) -> bool {
        self.has_outgrown_scope
    }

    pub fn take(&mut self, hint: &Hint) -> Concern {
        let concern = match self.scope.concern(hint) {
            Concern::None => Concern::None,
            // Its watch went with it, even if a build has put the folder back.
            Concern::Shape if self.scope.watches(&hint.path) => Concern::Shape,
            _ if self.echoes.explain(hint) => Concern::None,
            concern => concern,
        };
        self.is_due |= concern != Concern::None;
        if concern != Concern::None && self.scope.is_output(&hint.path) {
            (self.is_output_touched, self.is_output_known) = (true, false);
        }
        concern
    }

    pub fn last_report(&self) -> Option<&Report> {
        self.last_report.as_ref()
    }

    pub fn is_failing(&self) -> bool {
        self.last_report.as_ref().is_some_and(Report::has_errors)
    }

    /// Has the next build reported, even if it does nothing.
    pub fn report_anew(&mut self) {
        (self.is_due, self.last_report) = (true, None);
    }

    /// Events may have been missed, so the next build looks at everything.
    pub fn look_again(&mut self) {
        (self.is_due, self.is_output_known) = (true, false);
    }

    pub fn expire_fetches(&self) {
        self.builder.sources().expire_fetches();
    }

    pub fn prepare(&mut self, options: Options) -> Prepared {
        (self.is_due, self.is_output_touched) = (false, false);
        let trust = if self.is_output_known { Trust::Output } else { Trust::Nothing };
        self.builder.prepare(Options { force: self.is_forced, ..options }, trust)
    }

    pub fn apply(&mut self, prepared: Prepared, observer: &mut dyn Observer) -> Report {
        let writes = prepared.manifest_is_stale();
        let changes = prepared.changes().into_iter().flat_map(|changes| &changes.files);
        let paths: Vec<String> = changes.map(|change| change.path.clone()).chain([MANIFEST.into()]).collect();
        let mut report = self.builder.apply(prepared);
        if writes {
            self.echoes = Echoes::of(&report, &paths);
        } else {
            self.echoes.forget_removals();
        }
        if let Some(outcome) = &report.outcome {
            let is_covered = outcome.written.iter().all(|path| self.scope.covers_output(path));
            self.has_outgrown_scope |= writes && !(self.is_scope_proven && is_covered);
            self.is_scope_proven = true;
        }
        self.is_output_known = !report.has_errors() && !self.is_output_touched && !self.has_outgrown_scope;
        if report.outcome.is_some() {
            self.is_forced = false;
            self.note_changes(&mut report);
        }
        let is_news = self.last_report.as_ref().is_none_or(|last| {
            (writes && report.outcome.is_some())
                || !report.changed_inputs.is_empty()
                || report.diagnostics != last.diagnostics
        });
        if is_news {
            observer.update(&Update::Build(report.clone()));
            self.last_report = Some(report.clone());
        }
        report
    }

    /// Says what a build has changed for the SDK's users, once its files are in place.
    fn note_changes(&mut self, report: &mut Report) {
        let before = self.models.take();
        if report.has_errors() {
            return;
        }
        if let Some(before) = before
            && let Some(after) = self.builder.updated_models(&before)
        {
            report.notes = Diff::of_changed_modules(&before, &after, &self.builder.config().settings.languages).notes();
            self.models = Some(after);
        } else {
            // After a start from the cache nothing is in memory yet, so this also spares the first edit that work.
            self.models = self.builder.models(&mut Vec::new());
            self.builder.take_queries();
        }
    }
}
