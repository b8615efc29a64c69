//! The Salsa queries, from schema to type to file. This is the only module that knows Salsa.
//!
//! ```text
//! schema                      type                    file
//! DefinitionInput ─> lowered ─┬─> module ─> parts ─> part ─> file_digests
//! ModuleInput ────────────────┘
//! ```
//!
//! Each query is a pure function of the inputs, and can run again at any time. Schemas and the texts of files are too
//! large to keep in memos, so inputs and memos hold their digests: a [`SchemaStore`] supplies a schema when it is
//! lowered, and a text is printed again when somebody needs it. A query that has just printed leaves its texts
//! beside the memo for its caller, and no query reads them.

mod inputs;
mod queries;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use salsa::Setter;

use self::inputs::SalsaInputs;
use self::queries::{DefinitionInput, Handle, ModuleInput, PartId};
pub use self::queries::{FileDigest, MissingSchema, PrintedFile, SchemaStore};
use crate::config::Language;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::lang::{self, Part, classes};
use crate::lower::Sharing;
use crate::model::{Chart, Module, ModuleId, Package};
use crate::plan::{ModulePlan, Plan};
use crate::progress::Progress;

/// The memos of one package. A module is there once it has been [loaded](Self::load).
pub struct Database {
    handle: Handle,
    inputs: SalsaInputs,
}

impl Database {
    pub fn new(schemas: Arc<dyn SchemaStore>) -> Self {
        Self { handle: Handle::new(schemas), inputs: SalsaInputs::default() }
    }

    /// Makes the inputs of `modules` agree with the plan, and lowers the definitions that have changed.
    pub fn load(&mut self, plan: &Plan, modules: &[&ModulePlan]) -> Result<(), MissingSchema> {
        self.inputs.retain(plan);
        let mut changed = Vec::new();
        for module in modules {
            changed.extend(self.inputs.set_module(&mut self.handle, &plan.package, module));
        }
        if classes::are_printed(&plan.package) {
            changed.extend(self.set_referred(plan, modules));
        }
        let lowered = self.lower(&changed);
        if lowered.is_err() {
            // This is rare, and starting over ensures that every definition of a loaded module has been lowered.
            *self = Self::new(self.handle.store().clone());
        }
        lowered
    }

    /// Sets the modules that these refer to, and links each to them. Returns the definitions that have changed.
    fn set_referred(&mut self, plan: &Plan, modules: &[&ModulePlan]) -> Vec<DefinitionInput> {
        let mut changed = Vec::new();
        for module in modules {
            let others = classes::referred_modules(plan, module);
            for other in &others {
                if self.inputs.module_with_key(&other.summary.id, other.key).is_none() {
                    changed.extend(self.inputs.set_module(&mut self.handle, &plan.package, other));
                }
            }
            let (input, referred) = (self.inputs.module(&module.summary.id), self.inputs_of(&others));
            if *input.referred(&self.handle) != referred {
                input.set_referred(&mut self.handle).to(referred);
            }
        }
        changed
    }

    /// Lowers in parallel, since one module may hold most of the definitions.
    fn lower(&self, definitions: &[DefinitionInput]) -> Result<(), MissingSchema> {
        // The versions of a CRD often have one schema, which can be released only after the last of them.
        let mut by_schemas: FxHashMap<&[Digest], Vec<DefinitionInput>> = FxHashMap::default();
        for &definition in definitions {
            by_schemas.entry(definition.schemas(&self.handle)).or_default().push(definition);
        }
        let store = self.handle.store();
        store.prefetch(&by_schemas.keys().copied().flatten().copied().collect::<Vec<_>>());

        let groups: Vec<_> = by_schemas.into_iter().collect();
        groups.par_iter().with_max_len(4).try_for_each_with(self.handle.clone(), |db, (schemas, definitions)| {
            for &definition in definitions {
                queries::lowered(db, definition).as_ref().map_err(|&missing| missing)?;
            }
            store.release(schemas);
            Ok(())
        })
    }

    /// The models of loaded modules.
    pub fn modules(&self, modules: &[&ModulePlan], sharing: Sharing) -> Result<Vec<Arc<Module>>, MissingSchema> {
        let model = |db: &mut Handle, &input: &ModuleInput| match sharing {
            Sharing::Shared => queries::module(db, input).clone(),
            Sharing::Separate => queries::assemble(db, input, sharing),
        };
        self.inputs_of(modules).par_iter().with_max_len(1).map_with(self.handle.clone(), model).collect()
    }

    /// The model of one module, if it was last loaded with this key.
    pub fn module(&self, id: &ModuleId, key: Digest) -> Option<Arc<Module>> {
        queries::module(&self.handle, self.inputs.module_with_key(id, key)?).clone().ok()
    }

    /// Passes each file of each loaded module to `receive` as soon as it is printed, and collects the results.
    /// A file that was printed before comes without its text, unless `needs_text` asks for it.
    pub fn files<T: Send>(
        &self,
        modules: &[&ModulePlan],
        needs_text: &(impl Fn(&FileDigest) -> bool + Sync),
        receive: &(impl Fn(PrintedFile) -> T + Sync),
        progress: &Progress,
    ) -> Result<Vec<Vec<T>>, MissingSchema> {
        progress.start("generating", modules.len());
        let of_module = |db: &mut Handle, &input: &ModuleInput| {
            queries::module(db, input).as_ref().map_err(|&missing| missing)?;
            // A part belongs to one handle, so each job looks its own up by position.
            let of_part = |db: &mut Handle, position: usize| -> Vec<T> {
                let part = queries::parts(db, input)[position];
                files_of(db, part, needs_text).into_iter().map(receive).collect()
            };
            let positions = (0..queries::parts(db, input).len()).into_par_iter().with_max_len(1);
            let files = positions.map_with(db.clone(), of_part).flatten_iter().collect();
            progress.advance();
            Ok(files)
        };
        self.inputs_of(modules).par_iter().with_max_len(1).map_with(self.handle.clone(), of_module).collect()
    }

    /// The root of the package in each language. If one prints the whole package, every module must be loaded.
    pub fn root(&self, plan: &Plan) -> Result<RootParts, MissingSchema> {
        let mut parts = Vec::new();
        for &language in &plan.package.settings.languages {
            let part = if lang::profile(language).prints_whole_package {
                Part::Whole(self.modules(&plan.all_modules(), Sharing::Separate)?)
            } else {
                Part::Root(plan.summaries())
            };
            parts.push((language, part));
        }
        Ok(RootParts(parts))
    }

    /// What the languages that print classes leave out of these loaded modules.
    pub fn class_warnings(&self, plan: &Plan, modules: &[&ModulePlan]) -> Result<Vec<Diagnostic>, MissingSchema> {
        let modules = if classes::are_printed(&plan.package) { modules } else { &[] };
        Ok(classes::warnings(&plan.package, &self.modules(modules, Sharing::Shared)?))
    }

    /// Prints the root. It has no memo, since the caller's key already says when it has changed.
    pub fn root_files(&self, package: &Package, RootParts(parts): &RootParts) -> Vec<PrintedFile> {
        parts.iter().flat_map(|(language, part)| queries::print(&self.handle, package, *language, part)).collect()
    }

    /// Prints a chart, which has no memo either.
    pub fn chart_files(&self, package: &Package, chart: &Arc<Chart>) -> Vec<PrintedFile> {
        let (part, languages) = (Part::Chart(chart.clone()), package.settings.languages.iter());
        languages.flat_map(|&language| queries::print(&self.handle, package, language, &part)).collect()
    }

    /// How many definitions were lowered, and how many files printed, since the last call.
    pub fn take_counts(&self) -> (usize, usize) {
        let counts = self.handle.counts();
        (counts.lowered.swap(0, Relaxed), counts.printed.swap(0, Relaxed))
    }

    fn inputs_of(&self, modules: &[&ModulePlan]) -> Vec<ModuleInput> {
        modules.iter().map(|module| self.inputs.module(&module.summary.id)).collect()
    }
}

/// What the root of a package is printed from, in each of its languages.
pub struct RootParts(Vec<(Language, Part)>);

impl RootParts {
    /// What the files of some language leave out.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.0.iter().flat_map(|(language, part)| lang::backend(*language).warnings(part)).collect()
    }
}

fn files_of(db: &Handle, part: PartId, needs_text: impl Fn(&FileDigest) -> bool) -> Vec<PrintedFile> {
    let digests = queries::file_digests(db, part);
    let is_this_part = |files: &Vec<PrintedFile>| files.iter().map(|printed| &printed.file).eq(digests);
    match db.take_last_printed().filter(is_this_part) {
        Some(files) => files,
        // The memo is valid, but a file has gone from the disk since it was printed.
        None if digests.iter().any(needs_text) => queries::print_part(db, part),
        None => digests.iter().map(|file| PrintedFile { file: file.clone(), text: None }).collect(),
    }
}
