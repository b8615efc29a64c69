//! Checks manifests and Pulumi's resources against the schemas of a project.

mod catalog;
mod index;
mod manifests;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;

pub use self::catalog::Catalog;
use self::catalog::Lookup;
pub use self::manifests::{Manifests, Mention};
pub use self::report::{Invalid, Report, Resource};
use super::Project;
use super::request::{ProjectRequest, config_of, default_package};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Gvk;
use crate::progress::Progress;
use crate::validate::{self, Impact, Object, Unchecked, Verdict};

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
    /// What is to be said of the sources.
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Checked<'a> {
    pub fn new(manifests: &'a Manifests, catalog: Catalog) -> Self {
        let objects: Vec<Mention> = manifests.objects().collect();
        let kinds: BTreeSet<Gvk> = objects.iter().filter_map(|mention| mention.object.gvk().ok()).collect();
        let (lookups, diagnostics) = catalog.look_up(kinds);
        let verdict_of =
            |object: &Object| object.gvk().map_or_else(Verdict::from, |gvk| verdict(object, &gvk, &lookups[&gvk]));
        let verdicts = objects.into_par_iter().map(|mention| (mention, verdict_of(mention.object))).collect();
        Self { manifests, verdicts, lookups, diagnostics }
    }

    pub fn impacts(&self) -> impl Iterator<Item = (Gvk, Mention<'a>, Impact<'_>)> {
        self.verdicts.iter().filter_map(|(mention, verdict)| {
            let (object, gvk) = (mention.object, mention.object.gvk().ok()?);
            let defaulted = match &self.lookups[&gvk] {
                Lookup::Found(document) => {
                    validate::with_defaults(object, &document.kinds[&gvk], &document.definitions)
                }
                _ => object.data.clone(),
            };
            Some((gvk, *mention, Impact { object, findings: &verdict.findings, defaulted }))
        })
    }

    pub fn into_report(self) -> Report {
        let mut report = Report::new(self.verdicts.into_iter(), &self.lookups);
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
        Lookup::Missing { .. } => {
            Verdict { unchecked: Unchecked { no_schema: 1, ..Unchecked::default() }, ..Verdict::default() }
        }
    }
}
