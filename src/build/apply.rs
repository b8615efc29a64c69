//! Carries out a prepared build, unless something of the user's stands in the way.

use std::collections::BTreeMap;

use super::generate::Sdk;
use super::history::HISTORY;
use super::library::{self, Record};
use super::{Builder, Options, Outcome, Prepared, Report, STATE, State, Work};
use crate::config::PackageConfig;
use crate::diagnostic::Diagnostic;
use crate::output::{self, Lock, Survey};

impl Builder {
    pub fn apply(&mut self, mut prepared: Prepared) -> Report {
        // Another build has begun since, and we may have surveyed half of its work.
        if prepared.lock.is_none()
            && let Ok(Some(lock)) = Lock::existing(&self.config.out)
        {
            prepared = self.prepare_with(prepared.started, prepared.options, Ok(Some(lock)));
        }
        if prepared.lock.is_none()
            && prepared.work.as_ref().is_some_and(|work| self.objections(work, prepared.options).is_empty())
        {
            match Lock::create(&self.config.out) {
                Ok(lock) if self.was_overtaken(&prepared, &lock) => {
                    prepared = self.prepare_with(prepared.started, prepared.options, Ok(Some(lock)));
                }
                Ok(lock) => prepared.lock = Some(lock),
                // A fresh SDK in a read-only checkout needs no lock.
                Err(_) if !prepared.manifest_is_stale() => {}
                Err(error) => {
                    prepared.diagnostics.push(error);
                    prepared.work = None;
                }
            }
        }
        let Prepared { started, options, lock, inputs, mut diagnostics, work } = prepared;
        let changed_inputs = library::changed_names(&self.state.inputs, &inputs);
        let mut sdk: Option<Sdk> = None;
        let outcome = work.and_then(|work| match self.write(&work, options, lock.as_ref()) {
            Ok(()) => {
                self.historian.note_success(&self.cache, &self.config, &work.sdk, &work.changes, &changed_inputs);
                let outcome = Outcome::of(work.changes);
                sdk.insert(work.sdk).stamp_new_files(&self.config.out, &outcome.written);
                Some(outcome)
            }
            Err(errors) => {
                diagnostics.extend(errors);
                None
            }
        });
        if outcome.is_none() {
            self.historian.note_failure(&self.cache, &changed_inputs);
        }
        // In a first build every input is new, which says nothing.
        let changed_inputs = if self.state.inputs.is_empty() { Vec::new() } else { changed_inputs };
        self.remember(inputs, sdk);
        self.progress.finish();
        diagnostics.extend(self.cache.take_failure());
        let queries = self.take_queries();
        let (package, out) = (self.name().into(), self.config.out.clone());
        Report {
            package,
            out,
            outcome,
            changed_inputs,
            diagnostics,
            queries,
            elapsed: started.elapsed(),
            notes: Vec::new(),
        }
    }

    /// Whether another build wrote to the folder between our survey of it and our taking its new lock.
    fn was_overtaken(&self, prepared: &Prepared, lock: &Lock) -> bool {
        let now = Survey::take(&self.config.out, Some(lock)).ok().map(|survey| survey.manifest.digest());
        now != prepared.work.as_ref().map(|work| work.survey.manifest.digest())
    }

    /// What stands in the way unless the build is forced.
    fn objections(&self, work: &Work, options: Options) -> Vec<Diagnostic> {
        if options.force {
            return Vec::new();
        }
        let manifest = &work.survey.manifest;
        let renames = renamed_modules(&manifest.labels, &work.sdk.labels, &self.config);
        let files = work.changes.objections(&self.config.out);
        manifest.fault.iter().cloned().chain(renames).chain(files).collect()
    }

    fn write(&self, work: &Work, options: Options, lock: Option<&Lock>) -> Result<(), Vec<Diagnostic>> {
        let objections = self.objections(work, options);
        if !objections.is_empty() {
            return Err(objections);
        }
        // First, so that a lock file that cannot be written leaves the SDK as it was.
        self.sources.commit()?;
        if let Some((manifest, lock)) = work.manifest.as_ref().zip(lock) {
            output::apply(&self.config.out, lock, &work.changes, manifest, &self.progress)?;
        }
        Ok(())
    }

    fn remember(&mut self, inputs: Vec<Record>, sdk: Option<Sdk>) {
        let sdk = sdk.filter(|sdk| self.state.sdk.as_ref() != Some(sdk));
        if sdk.is_some() || inputs != self.state.inputs {
            self.state = State { inputs, sdk: sdk.or(self.state.sdk.take()) };
            self.cache.store(STATE, &self.state);
        }
        self.library.keep_only(&self.state.inputs, &[STATE, HISTORY]);
    }

    /// Removes the SDK and its cache, and returns how many files that was.
    pub fn clean(&self, force: bool) -> Result<usize, Vec<Diagnostic>> {
        let out = &self.config.out;
        let mut removed = 0;
        if out.join(output::MANIFEST).exists() || out.join(output::LOCK).exists() {
            let lock = Lock::create(out)?;
            let changes = Survey::take(out, Some(&lock))?.changes(&[], Vec::new());
            let objections = changes.objections(out);
            if !force && !objections.is_empty() {
                return Err(objections);
            }
            output::remove_all(out, lock, &changes)?;
            removed = changes.files.len();
        }
        self.cache.clear();
        Ok(removed)
    }
}

/// Programs import modules by name, so one on disk is not renamed unless the configuration asks for it.
fn renamed_modules(
    before: &BTreeMap<String, String>,
    after: &BTreeMap<String, String>,
    config: &PackageConfig,
) -> Vec<Diagnostic> {
    let renamed = |(group, old): (&String, &String)| {
        let new = after.get(group).filter(|new| *new != old && !config.selection.modules.contains_key(group))?;
        let error = Diagnostic::error(format!("this build would rename the module of {group} from `{old}` to `{new}`"));
        Some(error.help(format!(
            "to keep the name, add this line to the package in k8sgen.toml; to accept the new one, pass `--force`\n\
             modules.\"{group}\" = \"{old}\""
        )))
    };
    before.iter().filter_map(renamed).collect()
}
