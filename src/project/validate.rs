//! Checks manifests and Pulumi's resources against the schemas of a project.

mod catalog;
mod charts;
mod index;
mod layouts;
mod manifests;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;

pub use self::catalog::Catalog;
use self::catalog::Lookup;
use self::charts::Charts;
pub use self::manifests::{Manifests, Mention};
pub use self::report::{Invalid, Report, Resource};
use super::Project;
use super::request::{ProjectRequest, config_of, default_package};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Gvk;
use crate::progress::Progress;
use crate::schema::data::Data;
use crate::validate::{self, Impact, Object, Release, Unchecked, Verdict};

/// The interpreter of CEL takes several frames for each level of a rule.
const STACK_BYTES: usize = 64 << 20;

/// Validates the objects at `paths`. An error means that the schemas cannot be read.
pub fn validate(paths: &[PathBuf], request: &ProjectRequest, progress: &Progress) -> Result<Report, Vec<Diagnostic>> {
    let project = load(request)?;
    refuse_second_stdin(paths, &request.sources)?;
    with_large_stacks(|| {
        let sources = project.sources();
        let sources: Vec<_> =
            project.config.packages.iter().map(|package| (package, sources.of_package(package))).collect();
        let sources = sources.iter().map(|(package, sources)| (*package, sources));
        let catalog = Catalog::read(sources, project.cache_root.as_deref(), progress)?;
        let manifests = Manifests::read(paths);
        let report = Checked::new(&manifests, catalog).into_report();
        // Freeing each value would only delay the end of the process.
        std::mem::forget(manifests);
        Ok(report)
    })
}

/// Without sources and without a configuration there is no package, and only the built-in kinds have schemas.
fn load(request: &ProjectRequest) -> Result<Project, Vec<Diagnostic>> {
    if !request.sources.is_empty() || request.paths.config_file().is_some() {
        return request.load();
    }
    request.chart_options.apply(&mut [])?;
    let config = Config { packages: Vec::new(), ..config_of(default_package(Vec::new())) };
    Ok(request.paths.project(config, request.policy))
}

pub(super) fn refuse_second_stdin(paths: &[PathBuf], sources: &[String]) -> Result<(), Diagnostic> {
    if paths.iter().any(|path| path.as_os_str() == "-") && sources.iter().any(|source| source == "-") {
        let error = Diagnostic::error(Code::Usage, "the objects and the schemas cannot both be standard input");
        return Err(error.help("save one to a file"));
    }
    Ok(())
}

pub(super) fn with_large_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// The verdict on each object.
pub(super) struct Checked<'a> {
    manifests: &'a Manifests,
    verdicts: Vec<(Mention<'a>, Verdict)>,
    lookups: BTreeMap<Gvk, Lookup>,
    charts: Charts,
    /// What is to be said of the sources.
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Checked<'a> {
    pub fn new(manifests: &'a Manifests, mut catalog: Catalog) -> Self {
        let objects: Vec<Mention> = manifests.objects().collect();
        let has_releases = objects.iter().any(|mention| Release::of(mention.object).is_some());
        let charts = if has_releases { catalog.charts() } else { Charts::default() };
        let others = objects.iter().filter(|mention| Release::of(mention.object).is_none());
        let kinds: BTreeSet<Gvk> = others.filter_map(|mention| mention.object.gvk().ok()).collect();
        let (lookups, diagnostics) = catalog.look_up(kinds);

        let verdict_of = |object: &Object| match (Release::of(object).map(|release| charts.of(&release)), object.gvk())
        {
            (Some(Ok(own)), _) if own.chart.has_a_schema() => {
                validate::validate_release(object, &own.chart, &own.definitions)
            }
            (Some(_), _) => without_schema(),
            (None, Ok(gvk)) => verdict(object, &gvk, &lookups[&gvk]),
            (None, Err(_)) if object.has_hidden_kind() => {
                Verdict { unchecked: Unchecked { unknown_value: 1, ..Unchecked::default() }, ..Verdict::default() }
            }
            (None, Err(finding)) => finding.into(),
        };
        let verdicts = objects.into_par_iter().map(|mention| (mention, verdict_of(mention.object))).collect();
        Self { manifests, verdicts, lookups, charts, diagnostics }
    }

    /// Each object, with the kind under which a diff has its changes.
    pub fn impacts(&self) -> impl Iterator<Item = (Gvk, Mention<'a>, Impact<'_>)> {
        self.verdicts.iter().filter_map(|(mention, verdict)| {
            let (gvk, defaulted) = self.kind_and_defaults(mention.object)?;
            Some((gvk, *mention, Impact { object: mention.object, findings: &verdict.findings, defaulted }))
        })
    }

    fn kind_and_defaults(&self, object: &Object) -> Option<(Gvk, Data)> {
        if let Some(release) = Release::of(object) {
            let own = self.charts.of(&release).ok()?;
            return Some((own.values_kind.clone(), validate::release_with_defaults(object, &own.chart)));
        }
        let gvk = object.gvk().ok()?;
        let defaulted = match &self.lookups[&gvk] {
            Lookup::Found(document) => validate::with_defaults(object, &document.kinds[&gvk], &document.definitions),
            _ => object.data.clone(),
        };
        Some((gvk, defaulted))
    }

    pub fn into_report(self) -> Report {
        let mut report = Report::new(self.verdicts.into_iter(), &self.lookups, &self.charts);
        report.add_problems_of(self.manifests);
        report.diagnostics.extend(self.diagnostics);
        report
    }
}

fn verdict(object: &Object, gvk: &Gvk, lookup: &Lookup) -> Verdict {
    match lookup {
        Lookup::Found(document) => validate::validate(object, &document.kinds[gvk], &document.definitions),
        Lookup::NotServed { served } => {
            let message = format!("apiVersion is {}, which the CRD does not serve", gvk.api_version());
            let mut finding = object.finding_about("apiVersion", "version", message);
            finding.help((!served.is_empty()).then(|| format!("it serves {}", served.join(", "))));
            finding.into()
        }
        Lookup::Missing { .. } => without_schema(),
    }
}

fn without_schema() -> Verdict {
    Verdict { unchecked: Unchecked { no_schema: 1, ..Unchecked::default() }, ..Verdict::default() }
}
