//! Why each file was last written. Builds record it in the cache, and `explain` reads it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Record};
use crate::config::PackageConfig;
use crate::digest::Digest;
use crate::model::Text;
use crate::output::{Changes, Reason};
use crate::plan::ModulePlan;

/// Reads the record only when there is something to add, so that a build with nothing to do pays nothing.
pub struct History {
    cache: Arc<Cache>,
    record: Option<HistoryRecord>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct HistoryRecord {
    /// The names of each module's definitions, by the module's key.
    pub definitions: BTreeMap<Digest, Vec<Text>>,
    /// Each with the files that no later build has touched.
    builds: Vec<(Cause, Vec<WrittenFile>)>,
    /// The digest of the configuration when files were last written.
    config: Option<Digest>,
    /// The inputs that changed in builds that failed, whose effects are still to come.
    pending: BTreeSet<String>,
}

/// What had changed when a build ran.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cause {
    pub time: SystemTime,
    /// Whether it was the first build with this cache, before which nothing is known.
    pub is_first: bool,
    pub is_config_changed: bool,
    pub changed_inputs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct WrittenFile {
    path: String,
    digest: Digest,
    reason: Reason,
}

impl History {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, record: None }
    }

    pub fn add_failure(&mut self, changed_inputs: &[String]) {
        if !changed_inputs.is_empty() {
            self.edit(|record| record.pending.extend(changed_inputs.iter().cloned()));
        }
    }

    /// `modules` are absent if the build needed no plan.
    pub fn add_success(
        &mut self,
        config: &PackageConfig,
        changes: &Changes,
        modules: Option<Vec<Arc<ModulePlan>>>,
        changed_inputs: &[String],
    ) {
        let record = self.record.as_ref();
        let modules = modules.filter(|modules| record.is_none_or(|record| !record.has_just(modules)));
        let has_pending = record.is_some_and(|record| !record.pending.is_empty());
        if modules.is_none() && changes.files.is_empty() && !has_pending {
            return;
        }
        self.edit(|record| {
            if let Some(modules) = modules {
                record.set_modules(&modules);
            }
            let cause = record.take_cause(config, changed_inputs);
            record.add_build(cause, changes);
        });
    }

    fn edit(&mut self, edit: impl FnOnce(&mut HistoryRecord)) {
        let record = self.record.get_or_insert_with(|| self.cache.load(Record::History).unwrap_or_default());
        edit(record);
        self.cache.store(Record::History, record);
    }
}

impl HistoryRecord {
    /// The build that wrote this text to this path, and what stood there before.
    pub fn last_write(&self, path: &str, digest: Digest) -> Option<(Cause, Reason)> {
        self.builds.iter().find_map(|(cause, files)| {
            let file = files.iter().find(|file| file.path == path && file.digest == digest)?;
            Some((cause.clone(), file.reason))
        })
    }

    fn has_just(&self, modules: &[Arc<ModulePlan>]) -> bool {
        self.definitions.len() == modules.len() && modules.iter().all(|each| self.definitions.contains_key(&each.key))
    }

    fn set_modules(&mut self, modules: &[Arc<ModulePlan>]) {
        let mut known = std::mem::take(&mut self.definitions);
        for module in modules {
            let names = || module.members.iter().map(|member| member.name.clone()).collect();
            self.definitions.insert(module.key, known.remove(&module.key).unwrap_or_else(names));
        }
    }

    fn take_cause(&mut self, config: &PackageConfig, changed_inputs: &[String]) -> Cause {
        // A change of the sources shows as changed inputs, and another `out` has another history.
        let PackageConfig { name, selection, settings, sources: _, charts: _, out: _ } = config;
        let config = Digest::of(&(name, selection, settings));
        let config_before = self.config.replace(config);

        let mut changed = std::mem::take(&mut self.pending);
        changed.extend(changed_inputs.iter().cloned());
        Cause {
            time: SystemTime::now(),
            is_first: config_before.is_none(),
            is_config_changed: config_before.is_some_and(|before| before != config),
            changed_inputs: if config_before.is_none() { Vec::new() } else { changed.into_iter().collect() },
        }
    }

    fn add_build(&mut self, cause: Cause, changes: &Changes) {
        let is_changed = |path: &String| changes.files.binary_search_by_key(&path, |change| &change.path).is_ok();
        for (_, files) in &mut self.builds {
            files.retain(|file| !is_changed(&file.path));
        }
        let written = changes.files.iter().filter_map(|change| {
            let digest = change.content.as_ref()?.digest;
            Some(WrittenFile { path: change.path.clone(), digest, reason: change.reason })
        });
        self.builds.push((cause, written.collect()));
        self.builds.retain(|(_, files)| !files.is_empty());
    }
}
