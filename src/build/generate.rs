//! From inputs to the files that the SDK should have, doing only what a changed key or a damaged file calls for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::library::Record;
use super::{Builder, Interrupted, Options};
use crate::config::Source;
use crate::config::source::Place;
use crate::db::Printed;
use crate::diagnostic::{Diagnostic, listed};
use crate::digest::Digest;
use crate::emit::{self, Part};
use crate::lower::Sharing;
use crate::model::Module;
use crate::output::{Expected, Survey};
use crate::plan::{self, ModulePlan, Origin, Plan};
use crate::source::Input;
use crate::stamp::Stamp;

/// How the message about an empty source starts.
pub const NO_SCHEMA: &str = "there is no schema in";

/// The result of generating, without the text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sdk {
    /// Of the configuration and all inputs. Absent if there were errors.
    key: Option<Digest>,
    pub name: String,
    pub labels: BTreeMap<String, String>,
    warnings: Vec<Diagnostic>,
    units: Vec<Unit>,
    /// Of the manifest that lists exactly these files.
    pub manifest: Option<Digest>,
}

/// The files of one module, or of the root of the package.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Unit {
    key: Digest,
    files: Vec<Expected>,
    /// What its files leave out.
    warnings: Vec<Diagnostic>,
}

/// An earlier result, and for each of its files whether it is still in place.
pub struct Confirmed {
    sdk: Sdk,
    in_place: Vec<Vec<bool>>,
}

/// The files that are not in place, with their text.
pub type Texts = Vec<(Expected, String)>;

/// A plan, with the document behind each of its origins. Those of the inputs come first.
struct Planned {
    plan: Plan,
    documents: Vec<Digest>,
    /// A source that must have a schema has none, so not even a part can be built.
    lacks_a_source: bool,
}

impl Sdk {
    pub fn files(&self) -> impl Iterator<Item = &Expected> {
        self.units.iter().flat_map(|unit| &unit.files)
    }

    /// The key and the files of each module, and of the root.
    pub fn units(&self) -> impl Iterator<Item = (Digest, &[Expected])> {
        self.units.iter().map(|unit| (unit.key, &*unit.files))
    }

    pub fn confirmed(&self, survey: &Survey) -> Confirmed {
        let mut sdk = self.clone();
        let confirm = |unit: &mut Unit| unit.files.iter_mut().map(|file| survey.confirm(file)).collect();
        let in_place = sdk.units.par_iter_mut().map(confirm).collect();
        Confirmed { sdk, in_place }
    }

    /// Call it right after writing. The last files are too young for their stamps, and are hashed once more.
    pub fn stamp_new_files(&mut self, out: &Path, written: &[String]) {
        if written.is_empty() {
            return;
        }
        let now = SystemTime::now();
        let files = self.units.par_iter_mut().flat_map_iter(|unit| &mut unit.files);
        files.filter(|file| written.binary_search(&file.path).is_ok()).for_each(|file| {
            file.stamp = out.join(&file.path).metadata().ok().and_then(|metadata| Stamp::of(&metadata).settled_by(now));
        });
    }
}

impl Builder {
    /// Gives nothing if errors stop the build.
    pub(super) fn generate(
        &mut self,
        options: Options,
        inputs: &[Input],
        records: &mut [Record],
        previous: Option<Confirmed>,
        survey: &Survey,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<(Sdk, Texts)>, Interrupted> {
        self.planned_modules = None;
        let contents: Vec<_> =
            inputs.iter().zip(&*records).map(|(input, record)| (&input.name, input.source, record.digest)).collect();
        let config = &self.config;
        let key = Digest::of(&(&config.name, &config.selection, &config.settings, config.sources.len(), contents));
        let may_go_on = |diagnostics: &mut Vec<Diagnostic>| {
            if options.deny_warnings {
                *diagnostics = diagnostics.drain(..).map(Diagnostic::denied).collect();
            }
            options.keep_going || !diagnostics.iter().any(Diagnostic::is_error)
        };
        let is_current = |Confirmed { sdk, in_place }: &Confirmed| {
            sdk.key == Some(key) && in_place.iter().flatten().all(|&each| each)
        };
        let previous = match previous {
            Some(previous) if diagnostics.is_empty() && is_current(&previous) => {
                records.iter_mut().for_each(|record| record.last_good = None);
                diagnostics.clone_from(&previous.sdk.warnings);
                return Ok(may_go_on(diagnostics).then_some((previous.sdk, Vec::new())));
            }
            other => other,
        };

        let is_scan_clean = diagnostics.is_empty();
        let planned = self.plan(inputs, records, options.keep_going, diagnostics)?;
        let is_clean = is_scan_clean && !diagnostics.iter().any(Diagnostic::is_error);
        let mut warnings = diagnostics.clone();
        if !may_go_on(diagnostics)
            || planned.lacks_a_source
            || planned.plan.modules.iter().all(|module| module.members.is_empty())
        {
            return Ok(None);
        }
        let (units, texts) = self.units(&planned, inputs, records, previous, survey)?;
        for warning in units.iter().flat_map(|unit| &unit.warnings) {
            warnings.push(warning.clone());
            diagnostics.push(warning.clone());
        }
        if !may_go_on(diagnostics) {
            return Ok(None);
        }
        self.historian.note_plan(&planned.plan);
        let Plan { package, labels, .. } = planned.plan;
        let sdk =
            Sdk { key: is_clean.then_some(key), name: package.name.clone(), labels, warnings, units, manifest: None };
        Ok(Some((sdk, texts)))
    }

    pub(super) fn load_models(
        &mut self,
        inputs: &[Input],
        records: &mut [Record],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<Vec<Arc<Module>>>, Interrupted> {
        let planned = self.plan(inputs, records, false, diagnostics)?;
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Ok(None);
        }
        let modules: Vec<&ModulePlan> = planned.plan.modules.iter().collect();
        self.load(&planned, &modules, inputs, records)?;
        Ok(Some(self.db.modules(&modules, Sharing::Shared)))
    }

    fn plan(
        &mut self,
        inputs: &[Input],
        records: &mut [Record],
        keep_going: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Planned, Interrupted> {
        let outlines = self.library.outlines(inputs, records)?;
        let mut documents: Vec<Digest> = records.iter().map(|record| record.digest).collect();
        let mut fallbacks = Vec::new();
        for ((input, record), outline) in inputs.iter().zip(records.iter_mut()).zip(&outlines) {
            diagnostics.extend(outline.diagnostics.iter().map(|diagnostic| diagnostic.clone().in_file(&input.name)));
            record.last_good = record.last_good.filter(|_| outline.has_errors());
            // Other kinds of its module are rewritten, and the files that stay must still find their types.
            if let Some(digest) = record.last_good.filter(|_| keep_going)
                && let Some(outline) = self.library.recall(digest)
            {
                documents.push(digest);
                fallbacks.push((input, outline));
            }
        }
        let current = inputs.iter().zip(&outlines).map(|(input, outline)| (input, outline, false));
        let origins: Vec<Origin> = current
            .chain(fallbacks.iter().map(|(input, outline)| (*input, outline, true)))
            .map(|(input, outline, fallback)| Origin { file: &input.name, source: input.source, outline, fallback })
            .collect();
        let lacks_a_source = self.check_for_empty_sources(&origins, diagnostics);

        let mut plan = self.planner.plan(&origins, &self.config);
        diagnostics.append(&mut plan.diagnostics);
        let replaced = plan.replacements.iter().flat_map(|each| [each.earlier[0].origin, each.later[0].origin]);
        self.library.load_schemas(&replaced.collect::<Vec<_>>(), inputs, records)?;
        let schema = |part: plan::Part| self.library.schema(documents[part.origin], part.entry);
        diagnostics.extend(plan.replacements.iter().map(|replacement| replacement.warning(&origins, schema)));
        self.planned_name = Some(plan.package.name.clone());
        Ok(Planned { plan, documents, lacks_a_source })
    }

    /// Returns whether one of them must not be empty.
    fn check_for_empty_sources(&self, origins: &[Origin], diagnostics: &mut Vec<Diagnostic>) -> bool {
        let sources_with = |fits: fn(&Origin) -> bool| -> BTreeSet<usize> {
            origins.iter().filter(|origin| !origin.fallback && fits(origin)).map(|origin| origin.source).collect()
        };
        let filled = sources_with(|origin| !origin.outline.entries.is_empty());
        let sources = self.config.sources.iter().enumerate();
        let empty: Vec<_> = sources.filter(|(position, _)| !filled.contains(position)).collect();
        let help = "k8sgen reads CustomResourceDefinitions and OpenAPI specs, from .yaml, .yml and .json files";
        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        if filled.is_empty() && !has_errors {
            let names: Vec<String> = empty.iter().map(|(_, source)| source.to_string()).collect();
            let error = Diagnostic::error(format!("{NO_SCHEMA} {}", listed(&names, 5)));
            diagnostics.push(names.iter().take(1).fold(error.help(help), Diagnostic::in_file));
            return true;
        }
        let readable = sources_with(|origin| !origin.outline.has_errors());
        for (position, source) in &empty {
            let warning = Diagnostic::warning(format!("{NO_SCHEMA} {source}")).in_file(source).help(help);
            match may_be_empty(source) {
                true if !has_errors => diagnostics.push(warning),
                false if !has_errors || readable.contains(position) => diagnostics.push(warning.denied()),
                // An error may be why it is empty.
                _ => {}
            }
        }
        empty.iter().any(|(_, source)| !may_be_empty(source))
    }

    /// Brings these modules into the database.
    fn load(
        &mut self,
        planned: &Planned,
        modules: &[&ModulePlan],
        inputs: &[Input],
        records: &mut [Record],
    ) -> Result<(), Interrupted> {
        let lacking = modules.iter().flat_map(|module| &module.members).filter(|member| self.db.lacks(member));
        let origins: BTreeSet<usize> = lacking.flat_map(|member| &member.parts).map(|part| part.origin).collect();
        self.library.load_schemas(&origins.range(..inputs.len()).copied().collect::<Vec<_>>(), inputs, records)?;
        self.db.retain(&planned.plan);
        for module in modules {
            self.db.load(&planned.plan.package, module, |part| {
                self.library.schema(planned.documents[part.origin], part.entry)
            });
        }
        Ok(())
    }

    fn units(
        &mut self,
        planned: &Planned,
        inputs: &[Input],
        records: &mut [Record],
        previous: Option<Confirmed>,
        survey: &Survey,
    ) -> Result<(Vec<Unit>, Texts), Interrupted> {
        let Plan { package, modules, .. } = &planned.plan;
        let is_monolithic = package.settings.languages.iter().copied().any(emit::is_monolithic);
        let summaries: Vec<_> = modules.iter().map(|module| module.summary.clone()).collect();
        let root_key = Digest::of(&(
            package,
            &summaries,
            modules.iter().filter(|_| is_monolithic).map(|module| module.key).collect::<Vec<_>>(),
        ));
        let keys: BTreeSet<Digest> = modules.iter().map(|module| module.key).chain([root_key]).collect();

        let mut units = Vec::new();
        let mut in_place: FxHashMap<String, Expected> = FxHashMap::default();
        for (unit, states) in
            previous.into_iter().flat_map(|previous| previous.sdk.units.into_iter().zip(previous.in_place))
        {
            if keys.contains(&unit.key) && states.iter().all(|&each| each) {
                units.push(unit);
            } else {
                in_place.extend(
                    unit.files
                        .into_iter()
                        .zip(states)
                        .filter(|&(_, state)| state)
                        .map(|(file, _)| (file.path.clone(), file)),
                );
            }
        }
        let kept: BTreeSet<Digest> = units.iter().map(|unit| unit.key).collect();
        let stale: Vec<&ModulePlan> = modules.iter().filter(|module| !kept.contains(&module.key)).collect();
        self.planned_modules =
            Some(modules.iter().map(|module| (module.summary.id.clone(), !kept.contains(&module.key))).collect());
        let all: Vec<&ModulePlan> = modules.iter().collect();
        let needs_root = !kept.contains(&root_key);
        self.load(planned, if needs_root && is_monolithic { &all } else { &stale }, inputs, records)?;

        let already = |file: &Printed| in_place.get(&file.path).filter(|known| known.digest == file.digest);
        let rendered = self.db.render(&stale, &|file| already(file).is_none(), &self.progress);
        let mut fresh: Vec<_> =
            stale.iter().zip(rendered).map(|(module, files)| (module.key, files, Vec::new())).collect();
        if needs_root {
            let part = |language| match emit::is_monolithic(language) {
                true => Part::Whole(self.db.modules(&all, Sharing::Separate)),
                false => Part::Root(summaries.clone()),
            };
            let (mut files, mut warnings) = (Vec::new(), Vec::new());
            for &language in &package.settings.languages {
                let part = part(language);
                files.extend(self.db.print(package, language, &part));
                warnings.extend(emit::warnings(&part));
            }
            fresh.push((root_key, files, warnings));
        }

        let settle = |(key, printed, warnings): (Digest, Vec<Printed>, _)| {
            let (mut files, mut texts) = (Vec::new(), Vec::new());
            for file in printed {
                let known = already(&file).cloned();
                let mut expected = Expected { path: file.path, digest: file.digest, once: file.once, stamp: None };
                match (known, file.text) {
                    (Some(known), _) => expected = known,
                    (None, Some(text)) if !survey.confirm(&mut expected) => texts.push((expected.clone(), text)),
                    (None, _) => {}
                }
                files.push(expected);
            }
            (Unit { key, files, warnings }, texts)
        };
        let (fresh, texts): (Vec<Unit>, Vec<Texts>) = fresh.into_par_iter().map(settle).unzip();
        units.extend(fresh);
        Ok((units, texts.into_iter().flatten().collect()))
    }
}

/// From a server or a pipe, an answer without a schema is a failure in disguise.
fn may_be_empty(source: &Source) -> bool {
    match source {
        Source::Path(_) | Source::Builtin => true,
        Source::Stdin => false,
        Source::Remote(remote) => matches!(remote.place, Place::Cluster(_)),
    }
}
