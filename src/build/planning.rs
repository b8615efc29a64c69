//! The second step of a build: from the inputs to a plan.

use std::sync::Arc;

use super::diagnostics::{Diagnostics, Stop};
use super::documents::DocumentStore;
use super::empty_sources::{self, OpenedInput};
use super::inputs::{InputFile, InputId, Inputs};
use crate::config::PackageConfig;
use crate::db::SchemaStore;
use crate::diagnostic::Diagnostic;
use crate::plan::{KindFilter, Origin, Plan, Planner};
use crate::schema::Outline;

/// Gives a plan despite errors, which is then the plan of all that is valid.
pub fn plan(
    planner: &mut Planner,
    config: &PackageConfig,
    inputs: &mut Inputs,
    documents: &DocumentStore,
    diagnostics: &mut Diagnostics,
) -> Result<Plan, Stop> {
    open_new(inputs, documents)?;
    let filter = KindFilter::new(&config.selection);
    let broken: Vec<bool> =
        inputs.files.iter_mut().map(|file| report_faults(file, config, &filter, diagnostics)).collect();

    let fallbacks = if diagnostics.keeps_going() { fallbacks(inputs, documents) } else { Vec::new() };
    let current = inputs.files.iter().filter_map(|file| Some(origin(&file.record.id, file.outline.as_ref()?, false)));
    let origins: Vec<Origin> = current.chain(fallbacks.iter().map(|(id, outline)| origin(id, outline, true))).collect();
    let opened: Vec<_> =
        origins.iter().zip(broken).map(|(&origin, is_broken)| OpenedInput { origin, is_broken }).collect();
    empty_sources::report(config, &opened, diagnostics);

    let mut plan = planner.plan(&origins, config);
    let compared = plan.disagreements.schemas();
    documents.prefetch(&compared);
    for &digest in &compared {
        documents.schema(digest)?;
    }
    diagnostics.extend(plan.disagreements.describe(&origins, &|digest| documents.schema(digest).unwrap_or_default()));
    diagnostics.extend(plan.diagnostics.drain(..));
    Ok(plan)
}

/// Gives each input its outline.
fn open_new(inputs: &mut Inputs, documents: &DocumentStore) -> Result<(), Stop> {
    let new: Vec<&mut InputFile> = inputs.files.iter_mut().filter(|file| file.outline.is_none()).collect();
    let outlines =
        documents.open(&new.iter().map(|file| (file.record.id.digest, &file.content)).collect::<Vec<_>>())?;
    new.into_iter().zip(outlines).for_each(|(file, outline)| file.outline = Some(outline));
    Ok(())
}

/// Reports those faults of an input that concern the package, and returns whether one is an error.
fn report_faults(
    file: &mut InputFile,
    config: &PackageConfig,
    filter: &KindFilter,
    diagnostics: &mut Diagnostics,
) -> bool {
    let Some(outline) = file.outline.as_ref().filter(|outline| !outline.diagnostics.is_empty()) else {
        file.record.last_good = None;
        return false;
    };
    let is_no_input = file.is_in_folder && outline.is_unrelated;
    let faults = if is_no_input { Vec::new() } else { outline.diagnostics_without(|gvk| filter.leaves_out(gvk)) };
    let mut faults: Vec<_> = faults.into_iter().map(|fault| fault.clone().in_file(&file.record.id.name)).collect();
    let has_crds = outline.entries.iter().any(|entry| entry.crd.as_ref().is_some_and(|crd| !crd.is_derived));
    if outline.has_derived && !has_crds && config.sources[file.record.id.source].tolerates_derived_faults() {
        faults = faults.into_iter().map(Diagnostic::tolerated).collect();
    }
    let is_broken = faults.iter().any(Diagnostic::is_error);
    diagnostics.extend(faults);
    if !is_broken {
        file.record.last_good = None;
    }
    is_broken
}

/// The last good outline of each broken input. Other kinds of its modules are rewritten, and the files that stay must
/// still find their types.
fn fallbacks<'a>(inputs: &'a Inputs, documents: &DocumentStore) -> Vec<(&'a InputId, Arc<Outline>)> {
    let records = inputs.files.iter().map(|file| &file.record);
    records.filter_map(|record| Some((&record.id, documents.open_former(record.last_good?)?))).collect()
}

fn origin<'a>(input: &'a InputId, outline: &'a Outline, fallback: bool) -> Origin<'a> {
    Origin { file: &input.name, source: input.source, outline, fallback }
}
