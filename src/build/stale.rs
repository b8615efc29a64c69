//! The third step of a build: which units must be printed, because their key is new or a file of theirs is damaged.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::{Sdk, Unit, UnitContents};
use crate::db::{Database, MissingSchema, RootParts};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::lang::{self, classes};
use crate::output::{Expected, Survey};
use crate::plan::{ChartPlan, ModulePlan, Plan};

/// The output folder as a build finds it, and the SDK that the last build left there.
pub struct Previous {
    pub survey: Survey,
    sdk: Option<Sdk>,
    /// For each unit the positions of its files that are no longer in place, once that has been looked at.
    damaged: Option<Vec<Vec<usize>>>,
}

impl Previous {
    pub fn new(survey: Survey, sdk: Option<&Sdk>, is_untouched: bool) -> Self {
        let trusted = sdk.filter(|sdk| is_untouched && sdk.is_listed_in(&survey));
        Self { survey, sdk: sdk.cloned(), damaged: trusted.map(|sdk| vec![Vec::new(); sdk.units.len()]) }
    }

    /// Whether all files of the SDK are in place. The first call looks at each.
    pub fn confirm(&mut self) -> bool {
        let Some(sdk) = &mut self.sdk else { return false };
        let confirm = |unit: &mut Arc<Unit>| {
            let in_place = self.survey.confirm(&mut Arc::make_mut(unit).files);
            (0..in_place.len()).filter(|&position| !in_place[position]).collect()
        };
        self.damaged.get_or_insert_with(|| sdk.units.par_iter_mut().map(confirm).collect()).iter().all(Vec::is_empty)
    }

    /// The SDK, if it was built for this key and is still on disk as it was written.
    pub fn take_if_current(&mut self, key: Option<Digest>) -> Option<Sdk> {
        let has_key = key.is_some() && self.sdk.as_ref()?.key == key;
        if has_key && self.confirm() { self.sdk.take() } else { None }
    }

    /// Each unit, and the positions of its damaged files.
    fn take_units(&mut self) -> impl Iterator<Item = (Arc<Unit>, Vec<usize>)> {
        self.confirm();
        let units = self.sdk.take().map(|sdk| sdk.units).unwrap_or_default();
        units.into_iter().zip(self.damaged.take().unwrap_or_default())
    }
}

/// A plan, divided into what is on disk already and what must be printed.
pub struct Stale<'a> {
    pub plan: &'a Plan,
    /// The modules to print.
    pub modules: Vec<&'a ModulePlan>,
    pub charts: Vec<&'a ChartPlan>,
    /// The earlier units that stay as they are.
    pub kept: Vec<Arc<Unit>>,
    /// The files of the other earlier units that are still as they were written, by path.
    pub files_in_place: FxHashMap<String, Expected>,
    root_key: Digest,
    /// Whether the last build warned of fields that classes leave out. One warning spans modules, so it takes them all.
    had_omitted_fields: bool,
}

/// The root of the package.
pub struct Root {
    pub key: Digest,
    /// What to print, unless the earlier root is kept.
    pub parts: Option<RootParts>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Stale<'a> {
    pub fn find(plan: &'a Plan, previous: &mut Previous) -> Self {
        let root_key = root_key(plan);
        let keys = plan.modules.iter().map(|module| module.key).chain(plan.charts.iter().map(|chart| chart.key));
        let mut stale_keys: FxHashSet<Digest> = keys.chain([root_key]).collect();
        let had_omitted_fields =
            previous.sdk.as_ref().is_some_and(|sdk| classes::has_omitted_fields(&plan.package, &sdk.warnings));
        let (mut kept, mut files_in_place) = (Vec::new(), FxHashMap::default());
        let units: Vec<_> = previous.take_units().collect();
        let referring = classes::keys_of_modules_referring_to_new(plan, units.iter().map(|(unit, _)| unit.key));
        for (unit, damaged) in units {
            if damaged.is_empty() && !referring.contains(&unit.key) && stale_keys.remove(&unit.key) {
                kept.push(unit);
            } else {
                let files =
                    unit.files.iter().enumerate().filter(|(position, _)| damaged.binary_search(position).is_err());
                files_in_place.extend(files.map(|(_, file)| (file.path.clone(), file.clone())));
            }
        }
        let modules = plan.all_modules().into_iter().filter(|module| stale_keys.contains(&module.key)).collect();
        let charts = plan.charts.iter().filter(|chart| stale_keys.contains(&chart.key)).collect();
        Self { plan, modules, charts, kept, files_in_place, root_key, had_omitted_fields }
    }

    /// The stale modules, or all modules if some language must print the whole package again or warn of it.
    pub fn modules_to_load(&self) -> Vec<&'a ModulePlan> {
        if self.had_omitted_fields || self.kept_root().is_none() && prints_whole_package(self.plan) {
            self.plan.all_modules()
        } else {
            self.modules.clone()
        }
    }

    /// Call this once [`Self::modules_to_load`] are in the database.
    pub fn root(&self, db: &Database) -> Result<Root, MissingSchema> {
        if let Some(warnings) = self.kept_root().filter(|_| prints_whole_package(self.plan)) {
            return Ok(Root { key: self.root_key, parts: None, warnings: warnings.to_vec() });
        }
        let parts = self.kept_root().is_none().then(|| db.root(self.plan)).transpose()?;
        let mut warnings = db.class_warnings(self.plan, &self.modules_to_load())?;
        warnings.extend(parts.iter().flat_map(RootParts::warnings));
        Ok(Root { key: self.root_key, warnings, parts })
    }

    /// The warnings of the earlier root, if that is kept.
    fn kept_root(&self) -> Option<&[Diagnostic]> {
        self.kept.iter().find_map(|unit| match &unit.contents {
            UnitContents::Root { warnings } => Some(&warnings[..]),
            UnitContents::Module { .. } | UnitContents::Chart { .. } | UnitContents::InputList => None,
        })
    }
}

/// The digest of all that the root's parts are made from.
fn root_key(plan: &Plan) -> Digest {
    let module_keys = prints_whole_package(plan).then(|| Vec::from_iter(plan.modules.iter().map(|module| module.key)));
    Digest::of(&(plan.root_digest(), module_keys))
}

fn prints_whole_package(plan: &Plan) -> bool {
    plan.package.settings.languages.iter().any(|&language| lang::profile(language).prints_whole_package)
}
