//! What one build hands to the next, in this process or through the cache.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::diagnostics::Diagnostics;
use super::input_list::Checksums;
use super::inputs::InputRecord;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::model::ModuleId;
use crate::output::{Expected, Survey};
use crate::plan::Plan;

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    /// The inputs of the last build, even if it failed.
    pub inputs: Vec<InputRecord>,
    /// The result of the last build that was applied.
    pub sdk: Option<Sdk>,
    pub checksums: Checksums,
}

/// A generated SDK, without the text of its files.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sdk {
    /// The digest of the configuration and all inputs. It is absent if there were errors.
    pub key: Option<Digest>,
    pub name: String,
    /// The module of each API group.
    pub labels: Arc<BTreeMap<String, String>>,
    /// What a later build with the same key must report again.
    pub warnings: Vec<Diagnostic>,
    pub units: Vec<Arc<Unit>>,
    /// The key of each chart's unit, and the chart's position among those of the package.
    pub chart_positions: Vec<(Digest, usize)>,
    /// The digest of the manifest that lists exactly these files.
    pub manifest: Option<Digest>,
}

/// The files of one module, or of the root of the package. A build keeps a unit whole or prints it again.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    /// Equal keys give equal files, unless the unit has classes that name those of another module.
    pub key: Digest,
    /// Sorted by path.
    pub files: Vec<Expected>,
    pub contents: UnitContents,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitContents {
    Module {
        id: ModuleId,
        /// The digest of each kind's group, version and name.
        kinds: Vec<Digest>,
        /// For each file that is about one kind, the position of that kind among the module's definitions.
        file_definitions: Vec<Option<u32>>,
    },
    Chart {
        id: ModuleId,
    },
    Root {
        /// What the files of some language leave out.
        warnings: Vec<Diagnostic>,
    },
    /// The list of inputs in a wired project. No plan has its key, so every build that plans compares it anew.
    InputList,
}

impl State {
    /// Takes the inputs of a build, and its SDK if it was applied. Returns whether that changed anything.
    pub fn advance(&mut self, inputs: Vec<InputRecord>, sdk: Option<Sdk>) -> bool {
        let has_changed = inputs != self.inputs || sdk.is_some() && sdk != self.sdk;
        self.inputs = inputs;
        if self.checksums.len() > self.inputs.len() {
            let live: FxHashSet<Digest> = self.inputs.iter().map(|input| input.id.digest).collect();
            self.checksums.retain(|digest, _| live.contains(digest));
        }
        self.sdk = sdk.or(self.sdk.take());
        has_changed
    }

    /// The digests of the documents that a later build may need.
    pub fn documents(&self) -> impl Iterator<Item = Digest> {
        self.inputs.iter().flat_map(|input| input.last_good.into_iter().chain([input.id.digest]))
    }
}

impl Sdk {
    pub fn new(key: Option<Digest>, plan: &Plan, units: Vec<Arc<Unit>>, diagnostics: &Diagnostics) -> Self {
        Self {
            key: key.filter(|_| !diagnostics.has_errors()),
            name: plan.package.name.clone(),
            labels: plan.labels.clone(),
            warnings: diagnostics.found().to_vec(),
            units,
            chart_positions: plan.charts.iter().map(|chart| (chart.key, chart.position)).collect(),
            manifest: None,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Expected> {
        self.units.iter().flat_map(|unit| &unit.files)
    }

    pub fn is_listed_in(&self, survey: &Survey) -> bool {
        self.manifest == Some(survey.manifest.digest())
    }

    /// Whether `earlier` has a kind that this SDK lacks.
    pub fn lacks_a_kind_of(&self, earlier: &Self) -> bool {
        let kinds: FxHashSet<&Digest> = self.units_not_in(earlier).flat_map(Unit::kinds).collect();
        earlier.units_not_in(self).flat_map(Unit::kinds).any(|kind| !kinds.contains(kind))
    }

    /// The files with which the manifest of `earlier` becomes that of this SDK, unless it would have to lose a line.
    pub fn amendments_to(&self, earlier: &Self) -> Option<Vec<&Expected>> {
        let is_listed = |file: &&Expected| !file.once;
        let files: Vec<_> = self.units_not_in(earlier).flat_map(|unit| &unit.files).filter(is_listed).collect();
        let paths: FxHashSet<&str> = files.iter().map(|file| &*file.path).collect();
        let mut replaced = earlier.units_not_in(self).flat_map(|unit| &unit.files).filter(is_listed);
        (self.labels == earlier.labels && replaced.all(|file| paths.contains(&*file.path))).then_some(files)
    }

    pub fn file_count(&self) -> usize {
        self.units.iter().map(|unit| unit.files.len()).sum()
    }

    fn units_not_in<'a>(&'a self, other: &Self) -> impl Iterator<Item = &'a Unit> {
        let others: FxHashMap<Digest, &Unit> = other.units.iter().map(|unit| (unit.key, &**unit)).collect();
        let units = self.units.iter().map(Arc::as_ref);
        units.filter(move |unit| !others.get(&unit.key).is_some_and(|other| unit.has_files_of(other)))
    }
}

impl Unit {
    fn has_files_of(&self, other: &Self) -> bool {
        let is_same = |(left, right): (&Expected, &Expected)| left.digest == right.digest && left.path == right.path;
        std::ptr::eq(self, other)
            || self.files.len() == other.files.len() && self.files.iter().zip(&other.files).all(is_same)
    }

    fn kinds(&self) -> &[Digest] {
        match &self.contents {
            UnitContents::Module { kinds, .. } => kinds,
            UnitContents::Chart { .. } | UnitContents::Root { .. } | UnitContents::InputList => &[],
        }
    }
}
