//! What a watcher's build has changed for the SDK's users, found from the models before and after it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::charts::ChartModels;
use super::state::{Sdk, UnitContents};
use crate::config::Language;
use crate::db::Database;
use crate::diff::Diff;
use crate::digest::Digest;
use crate::model::{Chart, Module};
use crate::plan::Plan;

/// The model of each module and each chart of an SDK.
#[derive(Default)]
pub struct Models {
    /// Sorted by id.
    pub modules: Vec<Arc<Module>>,
    pub charts: Vec<Arc<Chart>>,
    by_key: FxHashMap<Digest, Arc<Module>>,
}

impl Models {
    /// `modules` are those of the plan, in its order.
    pub(super) fn new(plan: &Plan, modules: Vec<Arc<Module>>, charts: &ChartModels) -> Self {
        let by_key = plan.modules.iter().map(|module| module.key).zip(modules.iter().cloned()).collect();
        let charts = plan.charts.iter().filter_map(|chart| charts.get(chart.key)).cloned().collect();
        Self { modules, charts, by_key }
    }

    /// The models of a later SDK, if the database has each module that these lack.
    pub(super) fn updated(&self, sdk: &Sdk, db: &Database, loaded: &ChartModels) -> Option<Self> {
        let (mut by_key, mut charts) = (FxHashMap::default(), Vec::new());
        for unit in &sdk.units {
            if let UnitContents::Module { id, .. } = &unit.contents {
                by_key.insert(unit.key, self.by_key.get(&unit.key).cloned().or_else(|| db.module(id, unit.key))?);
            } else if let UnitContents::Chart { .. } = unit.contents {
                charts.push(loaded.get(unit.key)?.clone());
            }
        }
        let mut modules: Vec<Arc<Module>> = by_key.values().cloned().collect();
        modules.sort_unstable_by(|left, right| left.id.cmp(&right.id));
        Some(Self { modules, charts, by_key })
    }

    /// Short texts such as `+ Widget.spec.colour`.
    pub fn notes(&self, later: &Self, languages: &[Language]) -> Vec<String> {
        Diff::of_changed_modules(&self.modules, &later.modules, languages)
            .with_charts(&self.charts, &later.charts)
            .notes()
    }

    /// All that changes for the users of the SDK from these models to later ones.
    pub fn diff(&self, later: &Self, languages: &[Language]) -> Diff {
        Diff::between(&self.modules, &later.modules, languages).with_charts(&self.charts, &later.charts)
    }

    pub fn is_empty(&self) -> bool {
        self.modules.is_empty() && self.charts.is_empty()
    }
}
