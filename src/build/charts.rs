//! The charts of a package, from their files to their models.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::diagnostics::Diagnostics;
use super::state::{Sdk, UnitContents};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::lang;
use crate::model::Chart;
use crate::plan::{self, ChartOutline, ChartPlan, Plan};
use crate::schema::chart::{self, METADATA_FILE, Metadata};
use crate::source::ChartInput;

/// Adds the charts to a plan. Without its name a chart has no place in the SDK, so an error here is fatal.
pub fn add_to_plan(plan: &mut Plan, inputs: &[ChartInput], diagnostics: &mut Diagnostics) {
    for (position, input) in inputs.iter().enumerate() {
        let add = |plan: &mut Plan| plan.add_chart(position, outline(input)?).map_err(|error| input.locate(error));
        if let Err(error) = add(plan) {
            diagnostics.push_fatal(error);
        }
    }
    let languages = plan.package.settings.languages.iter().filter(|_| !inputs.is_empty());
    let without_charts = languages
        .filter(|&&language| lang::profile(language).prints_whole_package || lang::backend(language).prints_classes());
    diagnostics.extend(without_charts.map(|language| {
        Diagnostic::note(Code::Omitted, format!("the language `{}` has no modules for charts", language.name()))
    }));
}

fn outline(input: &ChartInput) -> Result<ChartOutline<'_>, Diagnostic> {
    let metadata = Metadata::parse(&input.text(METADATA_FILE)?.unwrap_or_default());
    Ok(ChartOutline {
        metadata: metadata.map_err(|error| input.locate(error.in_file(METADATA_FILE)))?,
        given_name: input.given_name.as_deref(),
        address: input.address.clone(),
        digest: Digest::of(&input.digests),
    })
}

/// The charts of the last plan that have been read, by their keys.
#[derive(Default)]
pub struct ChartModels(FxHashMap<Digest, Arc<Chart>>);

impl ChartModels {
    pub fn get(&self, key: Digest) -> Option<&Arc<Chart>> {
        self.0.get(&key)
    }

    /// Reads the charts that `earlier` lacks. A broken one stays as it is there, or else leaves the plan.
    pub fn load_new(&mut self, plan: &mut Plan, inputs: &[ChartInput], earlier: Option<&Sdk>, found: &mut Diagnostics) {
        let units = || earlier.iter().flat_map(|sdk| &sdk.units);
        let is_new = |chart: &ChartPlan| units().all(|unit| unit.key != chart.key);
        self.0.retain(|key, _| plan.charts.iter().any(|chart| chart.key == *key));
        found.extend(self.load(&plan.charts.iter().filter(|chart| is_new(chart)).collect::<Vec<_>>(), inputs));
        plan.charts.retain_mut(|chart| {
            if !is_new(chart) || self.0.contains_key(&chart.key) {
                return true;
            }
            let is_own =
                |contents: &_| matches!(contents, UnitContents::Chart { id, .. } if *id == chart.identity.module);
            units().find(|unit| is_own(&unit.contents)).map(|unit| chart.key = unit.key).is_some()
        });
    }

    /// Reads those of these charts that are not in memory, and returns their errors.
    pub fn load(&mut self, charts: &[&ChartPlan], inputs: &[ChartInput]) -> Vec<Diagnostic> {
        let missing = charts.par_iter().filter(|chart| !self.0.contains_key(&chart.key));
        let read: Vec<_> = missing.map(|chart| (chart.key, read(chart, &inputs[chart.position]))).collect();
        let mut errors = Vec::new();
        for (key, model) in read {
            match model {
                Ok(model) => _ = self.0.insert(key, Arc::new(model)),
                Err(found) => errors.extend(found),
            }
        }
        errors
    }
}

fn read(chart: &ChartPlan, input: &ChartInput) -> Result<Chart, Vec<Diagnostic>> {
    match chart::read_values(&*input.texts()?) {
        Ok(objects) => Ok(plan::name_objects(chart.identity.clone(), objects)),
        Err(errors) => Err(errors.into_iter().map(|error| input.locate(error)).collect()),
    }
}
