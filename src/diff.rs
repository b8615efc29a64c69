//! What changes for the users of an SDK, from its model before and after.
//!
//! [`kinds`] matches the resources. [`graph`] pairs the types that stand at the same path below them, and compares each
//! pair once. [`paths`] then finds the paths at which users meet what was found.
//!
//! Throughout, an array of two holds the old thing and then the new one.

mod bump;
mod change;
mod charts;
mod enums;
mod fields;
mod finding;
mod graph;
mod kinds;
mod languages;
mod limits;
mod naming;
mod package;
mod paths;
mod renames;
mod rule;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use self::bump::{Bump, Release};
pub use self::change::{Change, Location};
use self::graph::Graph;
use self::kinds::Kinds;
pub use self::naming::{Naming, ObjectPair, PairedObjects, Rename};
pub use self::package::LanguageSdk;
use self::renames::Renames;
pub use self::rule::{Rule, Severity};
pub use self::text::code;
use crate::digest::Digest;
use crate::model::{Module, Resource};

#[derive(Debug, Default)]
pub struct Diff {
    /// The changes, the worst first, and then by kind, rule and path.
    pub changes: Vec<Change>,
    /// How often only the documentation differs.
    pub descriptions: usize,
}

impl Diff {
    /// Compares two SDKs, whose modules are sorted by id. `languages` are those whose own names matter.
    pub fn between(old: &[Arc<Module>], new: &[Arc<Module>], languages: &[impl Naming]) -> Self {
        Self::starting_from(old, new, languages, |_| true, |_| true).0
    }

    /// A quicker [`Self::between`] for SDKs that share most modules. A change may lack some of its places.
    pub fn of_changed_modules(old: &[Arc<Module>], new: &[Arc<Module>], languages: &[impl Naming]) -> Self {
        let before: FxHashSet<_> = old.iter().map(Arc::as_ptr).collect();
        let same: FxHashSet<_> = new.iter().map(Arc::as_ptr).filter(|module| before.contains(module)).collect();
        let is_changed = |module: &Arc<Module>| !same.contains(&Arc::as_ptr(module));
        let may_differ =
            |resource: &Resource| resource.identity.builtin || with_digest(old, resource) != with_digest(new, resource);
        let (diff, graph) = Self::starting_from(old, new, languages, is_changed, may_differ);
        // A type of a spec may be in use only in other modules.
        if old.iter().filter(|module| is_changed(module)).any(|module| graph.overlooks_a_change_in(module)) {
            return Self::between(old, new, languages);
        }
        diff
    }

    /// Compares the kinds of the modules that `wants_module` accepts, and the fields of those that `wants_fields` does.
    fn starting_from<'a>(
        old: &'a [Arc<Module>],
        new: &'a [Arc<Module>],
        languages: &[impl Naming],
        wants_module: impl Fn(&Arc<Module>) -> bool,
        wants_fields: impl Fn(&Resource) -> bool,
    ) -> (Self, Graph<'a>) {
        let old_kinds = Kinds::of(old.iter().filter(|module| wants_module(module)));
        let new_kinds = Kinds::of(new.iter().filter(|module| wants_module(module)));
        let mut renames = Renames::default();
        let kinds::KindChanges { mut changes, descriptions, mut pairs } =
            kinds::compare(&old_kinds, &new_kinds, &mut renames);
        pairs.retain(|[old, _]| wants_fields(old));

        let mut graph = Graph::new(old, new, pairs);
        renames.compare_types(&mut graph.vertices);
        languages::compare(&mut graph, languages);
        changes.extend(paths::changes(&graph));

        let mut diff = Self { changes, descriptions: descriptions + graph.descriptions };
        diff.sort();
        (diff, graph)
    }

    /// Adds what the configuration changes.
    pub fn with_sdks(mut self, old: &[LanguageSdk], new: &[LanguageSdk]) -> Self {
        self.changes.extend(package::compare(old, new));
        self.sort();
        self
    }

    fn sort(&mut self) {
        self.changes.sort_by_cached_key(|change| {
            let (gvk, path) = change.places.first().cloned().map(|Location { gvk, path }| (gvk, path)).unzip();
            (change.severity, gvk, change.rule, path)
        });
    }

    pub fn of_severity(&self, severity: Severity) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.severity == severity)
    }

    pub fn breaks(&self) -> bool {
        self.of_severity(Severity::Breaking).next().is_some()
    }

    /// The changes in short, each once, such as `+ Widget.spec.colour` and `- Widget.spec.size (breaking)`.
    pub fn notes(&self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        self.changes.iter().filter_map(Change::note).filter(|note| seen.insert(note.clone())).collect()
    }
}

/// The custom resource of the same module and name as `like`, and the digest of all that is nested in it.
fn with_digest<'a>(modules: &'a [Arc<Module>], like: &Resource) -> Option<(Digest, &'a Arc<Resource>)> {
    let module = &modules[modules.binary_search_by_key(&&like.module, |module| &module.id).ok()?];
    Some((*module.resource_digests.get(&like.identity.name)?, module.resource(&like.identity.name)?))
}
