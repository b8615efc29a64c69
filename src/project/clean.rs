//! Removes the generated files of a project, and their cache, or else the downloads that no project needs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::Project;
use super::request::ProjectRequest;
use crate::config::Source;
use crate::diagnostic::Diagnostic;
use crate::progress::Progress;
use crate::source::{LOCK_FILE, Pruned, Store};

/// An output folder that was cleaned.
pub struct Cleaned {
    pub out: PathBuf,
    /// How many files were removed.
    pub removed: usize,
}

/// Loads the project to clean. It needs no sources, since the manifest says what to remove.
pub fn load(mut request: ProjectRequest) -> Result<Project, Vec<Diagnostic>> {
    let uses_config = request.overrides.out.is_none() && request.paths.config_file().is_some();
    if !request.names_a_package() && !uses_config {
        // A package must have a source, but this one is never read.
        request.sources.push(Source::Builtin.to_string());
    }
    request.load()
}

/// Cleans each package, and gives a result for each, so that one that is refused holds up no other.
pub fn clean(project: &Project, force: bool, progress: &Arc<Progress>) -> Vec<Result<Cleaned, Vec<Diagnostic>>> {
    let mut results = Vec::new();
    for builder in project.builders(progress) {
        let out = builder.config().out.clone();
        results.push(builder.clean(force).map(|removed| Cleaned { out, removed }));
    }
    results
}

/// Removes the downloads that no lock file pins, or with `force` all of them.
pub fn prune_downloads(project: &Project, force: bool) -> Result<Pruned, Diagnostic> {
    let store = Store::new(project.cache_root.as_deref(), false);
    if force {
        return store.prune(&BTreeSet::new());
    }
    let own_lock_file = project.config.file.as_ref().map(|file| file.with_file_name(LOCK_FILE));
    let help = "its pins are not known, so nothing was removed; `--force` removes all downloads";
    store.prune(&store.pinned_digests(own_lock_file).map_err(|error| error.help(help))?)
}
