//! Brings one package up to date. `build`, `watch`, `check` and `sync` all go through here.
//!
//! [`Builder::prepare`] works out what must change and stages the new files, and [`Builder::apply`] puts them in
//! place. A prepared build can also be dropped, which changes nothing.

mod charts;
mod diagnostics;
mod documents;
mod empty_sources;
mod explain;
mod history;
mod input_list;
mod inputs;
mod notes;
mod outlines;
mod planning;
mod prepared;
mod render;
mod report;
mod stale;
mod state;
mod trust;
mod update;

use std::path::Path;
use std::sync::Arc;

use self::charts::ChartModels;
pub use self::diagnostics::Options;
use self::diagnostics::{Diagnostics, Stop};
use self::documents::{DocumentStore, Retention};
pub use self::explain::{Explanation, explain};
pub use self::history::Cause;
use self::history::History;
use self::input_list::{LIST_AFTER_ERRORS, input_list};
use self::inputs::{InputRecord, Inputs};
pub use self::notes::Models;
pub use self::prepared::Prepared;
use self::render::render;
pub use self::report::{Outcome, Queries, Report};
use self::stale::{Previous, Stale};
use self::state::{Sdk, State};
pub use self::trust::Trust;
use self::update::SdkUpdate;
use crate::cache::{Cache, Record};
use crate::config::PackageConfig;
use crate::db::Database;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::lower::Sharing;
use crate::model::Package;
use crate::output::{self, Changes, Output};
use crate::plan::{ModulePlan, Plan, Planner};
use crate::progress::Progress;
use crate::source::Sources;

/// How often a build starts over because files changed under it, before it gives up.
const ATTEMPTS: usize = 8;

/// Builds one package, any number of times. It keeps what makes the next build quick.
pub struct Builder {
    config: PackageConfig,
    sources: Sources,
    /// The inputs as the last build read them, even if it was dropped.
    inputs: Option<Inputs>,
    progress: Arc<Progress>,
    cache: Arc<Cache>,
    documents: Arc<DocumentStore>,
    planner: Planner,
    db: Database,
    charts: ChartModels,
    state: State,
    history: History,
    /// The models of the SDK on disk, once [`Self::describe_changes`] has asked for them.
    models: Option<Models>,
    /// The package of the last plan.
    planned: Option<Arc<Package>>,
}

impl Builder {
    /// Without `cache_root`, nothing is kept between processes.
    pub fn new(config: &PackageConfig, sources: Sources, cache_root: Option<&Path>, progress: Arc<Progress>) -> Self {
        let cache = Arc::new(Cache::new(cache_root, &config.out));
        let documents = Arc::new(DocumentStore::new(cache.clone()));
        Self {
            config: config.clone(),
            sources,
            inputs: None,
            progress,
            planner: Planner::default(),
            db: Database::new(documents.clone()),
            charts: ChartModels::default(),
            documents,
            state: cache.load(Record::State).unwrap_or_default(),
            history: History::new(cache.clone()),
            cache,
            models: None,
            planned: None,
        }
    }

    pub fn config(&self) -> &PackageConfig {
        &self.config
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The package's name, as far as it is known.
    pub fn name(&self) -> &str {
        let built = self.state.sdk.as_ref().map(|sdk| &*sdk.name);
        let planned = self.planned.as_ref().map(|package| &*package.name);
        self.config.name.as_deref().or(planned).or(built).unwrap_or("crds")
    }

    /// The package as the last plan had it. A build that finds nothing changed makes no plan.
    pub fn planned_package(&self) -> Option<&Package> {
        self.planned.as_deref()
    }

    /// One whole build.
    pub fn reconcile(&mut self, options: Options) -> Report {
        let prepared = self.prepare(options, Trust::default());
        self.apply(prepared)
    }

    pub fn prepare(&mut self, options: Options, trust: Trust) -> Prepared {
        let output = Output::for_writing(&self.config.out, &self.progress);
        self.prepare_in(output, options, trust)
    }

    /// Prepares without writing anything, so the changes have their text. The result cannot be applied.
    pub fn inspect(&mut self, options: Options) -> Prepared {
        let output = Output::for_reading(&self.config.out, &self.progress);
        self.prepare_in(output, options, Trust::default())
    }

    fn prepare_in(&mut self, output: Result<Output, Diagnostic>, options: Options, trust: Trust) -> Prepared {
        self.documents.set_retention(if options.keep_going { Retention::Keep } else { Retention::Release });
        let (mut prepared, last_inputs) = (Prepared::new(options), self.inputs.take());
        match output {
            // All runs on a thread of the pool, since each call into it from outside costs two wake-ups.
            Ok(output) => rayon::scope(|_| self.attempt_until_undisturbed(output, last_inputs, &trust, &mut prepared)),
            Err(error) => prepared.diagnostics.push(error),
        }
        self.progress.finish();
        prepared
    }

    fn attempt_until_undisturbed(
        &mut self,
        mut output: Output,
        mut last_inputs: Option<Inputs>,
        trust: &Trust,
        prepared: &mut Prepared,
    ) {
        let mut unstamped = None;
        for attempt in 1..=ATTEMPTS {
            let (sdk, earlier) = (self.state.sdk.as_ref(), unstamped.as_ref().unwrap_or(&self.state.inputs));
            let (last, sources, documents) = (last_inputs.take(), &self.sources, &*self.documents);
            let read_all = || Inputs::read(sources.scan(&self.progress), earlier, documents, &self.progress);
            let survey = || output.survey(sdk.and_then(|sdk| sdk.manifest));
            let (mut inputs, previous) = rayon::join(
                || last.and_then(|last| last.with_edits(trust, sources, earlier, documents)).unwrap_or_else(read_all),
                || survey().map(|survey| Previous::new(survey, sdk, trust.is_output_untouched)),
            );
            let mut diagnostics = Diagnostics::new(prepared.options, &inputs);
            let update = match previous {
                Ok(previous) => self.generate(&mut inputs, previous, &mut output, &mut diagnostics),
                Err(error) => Err(diagnostics.stop_with(error)),
            };

            if matches!(update, Err(Stop::Interrupted)) && attempt < ATTEMPTS {
                unstamped = Some(inputs.into_unstamped_records());
                continue;
            }
            self.inputs = Some(inputs);
            (prepared.update, prepared.diagnostics) = diagnostics.finish(update);
            break;
        }
        prepared.output = Some(output);
    }

    /// The steps of a build, from the digests of its inputs to the changes of its output.
    fn generate(
        &mut self,
        inputs: &mut Inputs,
        mut previous: Previous,
        output: &mut Output,
        diagnostics: &mut Diagnostics,
    ) -> Result<SdkUpdate, Stop> {
        let input_list = input_list(&self.config, &self.sources, inputs, &mut self.state.checksums)?;
        let key = inputs.build_key(&self.config).map(|key| Digest::of(&(key, &input_list)));
        if let Some(sdk) = previous.take_if_current(key) {
            inputs.forget_last_good();
            diagnostics.extend(sdk.warnings.clone());
            diagnostics.check()?;
            return SdkUpdate::new(sdk, None, Vec::new(), &self.config, &previous.survey, output, diagnostics);
        }

        // Planning keeps only one core busy, so another looks at the output meanwhile.
        let (plan, _) = rayon::join(|| self.plan(inputs, diagnostics), || previous.confirm());
        let mut plan = plan?;
        self.charts.load_new(&mut plan, &inputs.charts, self.state.sdk.as_ref(), diagnostics);

        let stale = Stale::find(&plan, &mut previous);
        let errors = self.charts.load(&stale.charts, &inputs.charts);
        diagnostics.extend_distinct(errors);
        self.load(&plan, &stale.modules_to_load())?;
        let root = stale.root(&self.db)?;
        diagnostics.extend(root.warnings.clone());
        diagnostics.check()?;

        let survey = &previous.survey;
        output.create_folder(survey, &self.progress)?;
        let input_list = input_list.map(|text| if diagnostics.has_errors() { LIST_AFTER_ERRORS.into() } else { text });
        let (units, writes) =
            render(stale, root, input_list, (&self.db, &self.charts), survey, output, &self.progress)?;
        let sdk = Sdk::new(key, &plan, units, diagnostics);
        let earlier = self.state.sdk.as_ref();
        Ok(SdkUpdate::new(sdk, earlier, writes, &self.config, survey, output, diagnostics)?
            .after_planning(plan, earlier))
    }

    /// Plans the package, and stops if the plan cannot be built.
    fn plan(&mut self, inputs: &mut Inputs, diagnostics: &mut Diagnostics) -> Result<Plan, Stop> {
        let mut plan = planning::plan(&mut self.planner, &self.config, inputs, &self.documents, diagnostics)?;
        charts::add_to_plan(&mut plan, &inputs.charts, diagnostics);
        self.planned = Some(plan.package.clone());
        diagnostics.check()?;
        let is_empty = plan.charts.is_empty() && plan.modules.iter().all(|module| module.members.is_empty());
        if is_empty { Err(Stop::Errors) } else { Ok(plan) }
    }

    /// Brings these modules into the database, and frees the schemas that it has no more use for.
    fn load(&mut self, plan: &Plan, modules: &[&ModulePlan]) -> Result<(), Stop> {
        self.db.load(plan, modules)?;
        self.documents.release_all();
        Ok(())
    }

    /// Carries out a prepared build, unless something of the user's stands in the way.
    pub fn apply(&mut self, mut prepared: Prepared) -> Report {
        let update = prepared.commit(|| self.sources.commit());
        let records = self.inputs.as_ref().map_or_else(|| self.state.inputs.clone(), Inputs::records);
        let changed_inputs = inputs::changed_names(&self.state.inputs, &records);
        // In a first build every input is new, which says nothing.
        let is_first = self.state.inputs.is_empty();
        let changes = self.remember(records, update, &changed_inputs);
        prepared.diagnostics.extend(self.cache.take_failure());
        Report {
            package: self.name().into(),
            out: self.config.out.clone(),
            outcome: changes.map(Outcome::of),
            changed_inputs: if is_first { Vec::new() } else { changed_inputs },
            diagnostics: prepared.diagnostics,
            queries: self.take_queries(),
            elapsed: prepared.started.elapsed(),
            notes: Vec::new(),
        }
    }

    /// Records a build for the next one and for `explain`, and returns its changes. A failed build has no `update`.
    fn remember(&mut self, inputs: Vec<InputRecord>, update: Option<SdkUpdate>, changed: &[String]) -> Option<Changes> {
        let (sdk, changes, modules) = match update {
            Some(update) => (Some(update.sdk), Some(update.changes), update.modules),
            None => (None, None, None),
        };
        let has_new_state = self.state.advance(inputs, sdk);
        let store_state = || has_new_state.then(|| self.cache.store(Record::State, &self.state));
        let store_the_rest = || {
            match &changes {
                Some(changes) => self.history.add_success(&self.config, changes, modules, changed),
                None => self.history.add_failure(changed),
            }
            self.documents.retain(self.state.documents());
        };
        rayon::join(store_state, store_the_rest);
        changes
    }

    /// Fills in what the build of `report` has changed for the SDK's users, since the last call.
    pub fn describe_changes(&mut self, report: &mut Report) {
        let before = self.models.take();
        let Some(sdk) = self.state.sdk.as_ref().filter(|_| !report.has_errors()) else { return };
        if let Some(before) = before
            && let Some(after) = before.updated(sdk, &self.db, &self.charts)
        {
            report.notes = before.notes(&after, &self.config.settings.languages);
            self.models = Some(after);
        } else {
            // After a start from the cache nothing is in memory yet, so this also spares the first edit that work.
            self.models = self.models(&mut Vec::new());
            self.take_queries();
        }
    }

    /// The models of the modules and of the charts, from the sources as they are now.
    pub fn models(&mut self, found: &mut Vec<Diagnostic>) -> Option<Models> {
        let mut records = self.state.inputs.clone();
        let mut models = None;
        for attempt in 1..=ATTEMPTS {
            let mut inputs = Inputs::read(self.sources.scan(&self.progress), &records, &self.documents, &self.progress);
            let mut diagnostics = Diagnostics::new(Options::default(), &inputs);
            let result = self.plan(&mut inputs, &mut diagnostics).and_then(|plan| {
                let modules = plan.all_modules();
                self.load(&plan, &modules)?;
                let errors = self.charts.load(&plan.charts.iter().collect::<Vec<_>>(), &inputs.charts);
                diagnostics.extend(errors);
                diagnostics.check()?;
                Ok(Models::new(&plan, self.db.modules(&modules, Sharing::Shared)?, &self.charts))
            });
            if matches!(result, Err(Stop::Interrupted)) && attempt < ATTEMPTS {
                records = inputs.into_unstamped_records();
                continue;
            }
            (models, *found) = diagnostics.finish(result);
            break;
        }
        self.progress.finish();
        models
    }

    /// Removes the SDK and its cache, and returns how many files that was.
    pub fn clean(&self, force: bool) -> Result<usize, Vec<Diagnostic>> {
        let removed = output::clean(&self.config.out, force, &self.progress)?;
        self.cache.clear();
        Ok(removed)
    }

    /// The work done since the last call.
    fn take_queries(&self) -> Queries {
        let (lower, render) = self.db.take_counts();
        Queries { parse: self.documents.take_parse_count(), lower, render }
    }
}
