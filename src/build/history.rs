//! Why each file was last written, and from which definitions. Builds record it, and `explain` reads it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::outlines::Outlines;
use super::sdk::Sdk;
use super::{STATE, State};
use crate::cache::Cache;
use crate::config::PackageConfig;
use crate::digest::Digest;
use crate::model::Text;
use crate::output::{Changes, Expected, Reason};
use crate::plan::Plan;
use crate::schema::Entry;

pub const HISTORY: &str = "history";

/// The names of the definitions of modules, by their keys.
type Definitions = BTreeMap<Digest, Vec<Text>>;

/// A path, what was written to it, and what stood there before.
type Written = (String, Digest, Reason);

#[derive(Default, Serialize, Deserialize)]
struct History {
    /// Of the configuration, when files were last written.
    config: Option<Digest>,
    /// The inputs that changed in builds that failed, whose effects are still to come.
    pending: BTreeSet<String>,
    definitions: Definitions,
    /// Each with the files that no later one has touched.
    builds: Vec<(Cause, Vec<Written>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cause {
    pub time: SystemTime,
    /// If so, what changed before it is not known.
    pub is_first: bool,
    pub is_config_changed: bool,
    pub changed_inputs: Vec<String>,
}

/// Reads the history only when there is something to add, so a build with nothing to do pays nothing.
#[derive(Default)]
pub struct Historian {
    history: Option<History>,
    planned: Definitions,
}

impl Historian {
    pub fn note_plan(&mut self, plan: &Plan) {
        let is_known = |key| self.history.as_ref().is_some_and(|history| history.definitions.contains_key(key));
        let new = plan.modules.iter().filter(|module| !is_known(&module.key));
        self.planned =
            new.map(|each| (each.key, each.members.iter().map(|each| each.name.clone()).collect())).collect();
    }

    pub fn note_failure(&mut self, cache: &Cache, changed_inputs: &[String]) {
        if !changed_inputs.is_empty() {
            self.edit(cache, |history| history.pending.extend(changed_inputs.iter().cloned()));
        }
    }

    pub fn note_success(
        &mut self,
        cache: &Cache,
        config: &PackageConfig,
        sdk: &Sdk,
        changes: &Changes,
        changed_inputs: &[String],
    ) {
        let mut planned = std::mem::take(&mut self.planned);
        let has_pending = self.history.as_ref().is_some_and(|history| !history.pending.is_empty());
        if planned.is_empty() && changes.files.is_empty() && !has_pending {
            return;
        }
        self.edit(cache, |history| {
            let keys: BTreeSet<Digest> = sdk.units.iter().map(|unit| unit.key).collect();
            history.definitions.append(&mut planned);
            history.definitions.retain(|key, _| keys.contains(key));

            let config = Digest::of(&(&config.name, &config.selection, &config.settings));
            let before = history.config.replace(config);
            let changed = std::mem::take(&mut history.pending).into_iter().chain(changed_inputs.iter().cloned());
            let cause = Cause {
                time: SystemTime::now(),
                is_first: before.is_none(),
                is_config_changed: before.is_some_and(|before| before != config),
                changed_inputs: changed.filter(|_| before.is_some()).collect::<BTreeSet<_>>().into_iter().collect(),
            };
            for (_, files) in &mut history.builds {
                files.retain(|(path, ..)| changes.files.binary_search_by_key(&path, |file| &file.path).is_err());
            }
            let written = changes
                .files
                .iter()
                .filter_map(|file| Some((file.path.clone(), file.content.as_ref()?.digest, file.reason)));
            history.builds.push((cause, written.collect()));
            history.builds.retain(|(_, files)| !files.is_empty());
        });
    }

    fn edit(&mut self, cache: &Cache, edit: impl FnOnce(&mut History)) {
        let history = self.history.get_or_insert_with(|| cache.load(HISTORY).unwrap_or_default());
        edit(history);
        cache.store(HISTORY, history);
    }
}

pub struct Explanation {
    pub package: String,
    pub file: Expected,
    /// Whether it belongs to the root of the package, to which every input contributes.
    pub is_root: bool,
    /// Each input, with the kinds or definitions in it that matter, and their lines.
    pub sources: Vec<(String, Vec<(String, u32)>)>,
    /// Absent if the file was already right when a build first met it.
    pub last_write: Option<(Cause, Reason)>,
}

/// What the last build knew of the file at `path`, which is from the output folder. It reads no source.
pub fn explain(cache: &Cache, path: &str) -> Option<Explanation> {
    let (state, history): (State, History) = (cache.load(STATE)?, cache.load(HISTORY)?);
    let mut outlines = Outlines::default();
    outlines.load(cache);
    let sdk = state.sdk?;
    let (key, file) =
        sdk.units.iter().find_map(|unit| Some((unit.key, unit.files.iter().find(|file| file.path == path)?)))?;

    let names = history.definitions.get(&key);
    let mut found: Vec<(&String, &Entry)> = Vec::new();
    for input in &state.inputs {
        let entries = outlines.get(input.last_good.unwrap_or(input.digest)).into_iter().flat_map(|each| &each.entries);
        let members = entries.filter(|entry| names.is_some_and(|names| names.contains(&entry.name)));
        found.extend(members.map(|entry| (&input.name, entry)));
    }
    if found.iter().any(|(_, entry)| is_named_after(path, entry)) {
        found.retain(|(_, entry)| is_named_after(path, entry));
    }
    let definition = |(_, entry): &(_, &Entry)| {
        (entry.gvk.as_ref().map_or_else(|| entry.name.to_string(), ToString::to_string), entry.line)
    };
    let by_input = found.chunk_by(|left, right| left.0 == right.0);
    let sources: Vec<_> = match names {
        Some(_) => by_input.map(|run| (run[0].0.clone(), run.iter().map(definition).collect())).collect(),
        None => state.inputs.iter().map(|input| (input.name.clone(), Vec::new())).collect(),
    };

    let mut last_write = history.builds.into_iter().find_map(|(cause, files)| {
        Some((cause, files.iter().find(|(written, digest, _)| written == path && *digest == file.digest)?.2))
    });
    // Of inputs that changed together, its own are the cause. If none is among them, one of the others was its own.
    let is_own = |name: &String| sources.iter().any(|(source, _)| source == name);
    if let Some((cause, _)) = last_write.as_mut().filter(|(cause, _)| cause.changed_inputs.iter().any(is_own)) {
        cause.changed_inputs.retain(is_own);
    }
    Some(Explanation { package: sdk.name.clone(), file: file.clone(), is_root: names.is_none(), sources, last_write })
}

/// Each language names the file of a resource after its kind, and Python those of its types in a large module.
fn is_named_after(path: &str, entry: &Entry) -> bool {
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().replace('_', "").to_lowercase();
    let rest = entry.gvk.as_ref().and_then(|gvk| stem.strip_prefix(&gvk.kind.to_lowercase()));
    matches!(rest, Some("" | "patch" | "inputs" | "outputs"))
}
