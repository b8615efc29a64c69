//! Finds what changes for the users of an SDK: between two sources, against one, or since a git revision.

mod base;

use std::path::PathBuf;
use std::sync::Arc;

use super::Project;
use super::request::{PackageOverrides, ProjectRequest, parse_sources};
use super::used_by::{Usage, UsedBy};
use super::validate::{Report, refuse_second_stdin};
use crate::build::{Builder, Models};
use crate::config::{Config, FILE_NAME, Language, PackageConfig, Source, version_in_tag};
use crate::diagnostic::{Code, Diagnostic};
use crate::diff::{Diff, Release};
use crate::lang;
use crate::model::Package;
use crate::progress::Progress;
use crate::source::{Policy, Revision};

/// When a whole package comes or goes, no name in it changes, so no language needs to be asked.
const NO_LANGUAGES: &[Language] = &[];

pub struct PackageDiff {
    /// The name of the package. A comparison of two bare sources has none.
    pub package: Option<String>,
    pub diff: Diff,
    /// Present if `--used-by` has narrowed the diff.
    pub usage: Option<Usage>,
    /// Present in a comparison with a git revision whose version is known.
    pub release: Option<Release>,
}

pub struct Comparison {
    pub packages: Vec<PackageDiff>,
    /// What the new schemas say of the objects of `--used-by`.
    pub validation: Option<Report>,
}

/// The diff of each package, and the builders of their new sides.
type Compared = (Vec<PackageDiff>, Vec<Builder>);

impl PackageDiff {
    pub(super) fn new(package: Option<String>, diff: Diff) -> Self {
        Self { package, diff, usage: None, release: None }
    }

    pub fn breaks(&self) -> bool {
        self.usage.as_ref().map_or_else(|| self.diff.breaks(), |usage| usage.breaks(&self.diff))
    }
}

/// Compares with the git revision `base` if there is one, and else as the number of the request's sources says.
pub fn compare(
    base: Option<&str>,
    used_by: &[PathBuf],
    request: &ProjectRequest,
    progress: &Arc<Progress>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Comparison, Vec<Diagnostic>> {
    refuse_second_stdin(used_by, &request.sources)?;
    let used_by = UsedBy::read(used_by)?;
    let (mut packages, builders) = match (base, &request.sources[..]) {
        (Some(revision), _) => since_revision(revision, request, progress, warnings)?,
        (None, []) if request.charts.len() == 2 => between_charts(request, progress)?,
        (None, _) if !request.charts.is_empty() => {
            let error = Diagnostic::error(Code::Usage, "`diff` compares two charts, with no SOURCE beside them");
            return Err(error.help("run `k8sgen diff --chart OLD --chart NEW`").into());
        }
        (None, [old, new]) => between_sources(old, new, request, progress, warnings)?,
        (None, [_]) if request.paths.config_file().is_some() => against_source(request, progress, warnings)?,
        (None, _) => {
            let message =
                format!("`diff` compares two sources, or the packages of {FILE_NAME} with a source or a git revision");
            let help = "run `k8sgen diff OLD NEW`, or in a project `k8sgen diff NEW` or `k8sgen diff --base HEAD`";
            return Err(Diagnostic::error(Code::Usage, message).help(help).into());
        }
    };
    let validation =
        used_by.map(|objects| objects.narrow(packages.iter_mut().collect(), &builders, progress)).transpose()?;
    Ok(Comparison { packages, validation })
}

/// One package as it is before or after the change.
struct LoadedPackage {
    config: PackageConfig,
    name: String,
    models: Models,
    warnings: Vec<Diagnostic>,
}

/// Compares the SDK of the source `old` with that of the source `new`. The other settings come from `request`.
fn between_sources(
    old: &str,
    new: &str,
    request: &ProjectRequest,
    progress: &Arc<Progress>,
    warnings: &mut Vec<Diagnostic>,
) -> Fallible<Compared> {
    if old == "-" && new == "-" {
        let error = Diagnostic::error(Code::Usage, "OLD and NEW cannot both be standard input");
        return Err(error.help("save one to a file").into());
    }
    // The sources are loaded together, since an option for charts may be meant for only one of them.
    let mut old = ProjectRequest { sources: vec![old.into(), new.into()], ..request.clone() }.load()?;
    let mut new = old.clone();
    new.config.packages[0].sources = old.config.packages[0].sources.split_off(1);
    between_projects(&old, &new, progress, warnings)
}

/// Compares the configured package with the same package made from the request's one source.
fn against_source(
    request: &ProjectRequest,
    progress: &Arc<Progress>,
    warnings: &mut Vec<Diagnostic>,
) -> Fallible<Compared> {
    let mut sources = parse_sources(&request.sources)?;
    request.chart_options.apply(&mut sources)?;
    let old = ProjectRequest { sources: Vec::new(), chart_options: Default::default(), ..request.clone() }.load()?;
    if old.config.packages.len() > 1 {
        let message = format!("a source is compared with one package, and {FILE_NAME} has several");
        return Err(Diagnostic::error(Code::Usage, message).help("choose one with `--name`").into());
    }
    // The source has no pin, and gets none.
    let mut new = Project { policy: Policy { locked: false, ..old.policy }, ..old.clone() };
    new.config.packages[0].sources = sources;
    between_projects(&old, &new, progress, warnings)
}

/// Compares two projects of one package each.
fn between_projects(
    old: &Project,
    new: &Project,
    progress: &Arc<Progress>,
    warnings: &mut Vec<Diagnostic>,
) -> Fallible<Compared> {
    let mut builders = new.readers(progress);
    let (before, after) = both(rayon::join(|| load(&mut old.readers(progress)[0]), || load(&mut builders[0])))?;

    warnings.extend(merge_warnings(before.warnings, after.warnings));
    let diff = before.models.diff(&after.models, &after.config.settings.languages);
    Ok((vec![PackageDiff::new(old.config.file.as_ref().map(|_| before.name), diff)], builders))
}

/// Compares the values of the two charts that `request` names.
fn between_charts(request: &ProjectRequest, progress: &Arc<Progress>) -> Fallible<Compared> {
    let mut old = request.load()?;
    let mut new = old.clone();
    new.config.packages[0].charts = old.config.packages[0].charts.split_off(1);
    let mut builders = new.readers(progress);
    let (before, after) = both(rayon::join(|| load(&mut old.readers(progress)[0]), || load(&mut builders[0])))?;
    let diff = Diff::default().with_chart(&before.models.charts[0], &after.models.charts[0]);
    Ok((vec![PackageDiff::new(None, diff)], builders))
}

/// Compares each package of the project with the same package as the git revision has it.
fn since_revision(
    revision: &str,
    request: &ProjectRequest,
    progress: &Arc<Progress>,
    warnings: &mut Vec<Diagnostic>,
) -> Fallible<Compared> {
    let new = request.load()?;
    let tagged = version_in_tag(revision);
    let mut revision = Revision::open(revision, new.folder())?;
    let config =
        base::config_at(&mut revision, &new.config, &request.overrides).map_err(|errors| revision.relabel(errors))?;
    warnings.extend(revision.take_warnings());
    // A source that the revision does not pin is taken as it is today, and no lock file is written for it.
    let policy = Policy { locked: false, ..new.reading_policy() };
    let old = Project { config, cache_root: new.cache_root.clone(), policy };

    let load_old = || old.readers(progress).into_iter().map(load_or_empty).collect::<Result<Vec<_>, _>>();
    let mut builders = new.readers(progress);
    let load_new = || builders.iter_mut().map(load).collect::<Result<Vec<_>, _>>();
    let (old_packages, new_packages) =
        both(rayon::join(|| load_old().map_err(|errors| revision.relabel(errors)), load_new))?;

    warnings.extend(new_packages.iter().flat_map(|package| package.warnings.clone()));
    let baseline = Baseline { tagged, overrides: &request.overrides };
    Ok((compare_packages(old_packages, new_packages, &new.config, &baseline, warnings), builders))
}

/// What the command line says of the revision and of both its sides.
struct Baseline<'a> {
    /// The version in the revision's name.
    tagged: Option<semver::Version>,
    overrides: &'a PackageOverrides,
}

impl Baseline<'_> {
    /// The version that the revision was released as. A tag may be that of the operator, so a configured version goes
    /// first, unless the project takes its versions from `--sdk-version`.
    fn version(&self, before: &LoadedPackage, after: &LoadedPackage) -> Option<semver::Version> {
        let (configured, tagged) = (before.config.settings.version.clone(), self.tagged.clone());
        let known = if self.overrides.version.is_some() { tagged.or(configured) } else { configured.or(tagged) };
        known.or_else(|| after.config.settings.version.as_ref().map(|_| before.package(None).version().clone()))
    }
}

/// Pairs the old packages with the new ones.
fn compare_packages(
    mut old: Vec<LoadedPackage>,
    new: Vec<LoadedPackage>,
    today: &Config,
    baseline: &Baseline,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<PackageDiff> {
    let mut diffs = Vec::new();
    for after in new {
        let position = old.iter().position(|before| base::is_same_package(&before.config, &after.config, today));
        let Some(before) = position.map(|position| old.remove(position)).filter(|before| !before.models.is_empty())
        else {
            diffs.push(PackageDiff::new(Some(after.name), Models::default().diff(&after.models, NO_LANGUAGES)));
            continue;
        };
        // A `--name` on the command line holds for both sides.
        let sdks =
            [before.package(baseline.overrides.name.as_deref()), after.package(None)].map(|side| lang::sdks(&side));
        let diff = before.models.diff(&after.models, &after.config.settings.languages).with_sdks(&sdks[0], &sdks[1]);
        let release = baseline.version(&before, &after).map(|base| Release::after(base, &diff));
        warnings.extend(release.as_ref().and_then(|release| version_warning(&after, release)));
        diffs.push(PackageDiff { release, ..PackageDiff::new(Some(after.name), diff) });
    }
    for removed in old {
        diffs.push(PackageDiff::new(Some(removed.name), removed.models.diff(&Models::default(), NO_LANGUAGES)));
    }
    diffs
}

fn version_warning(package: &LoadedPackage, release: &Release) -> Option<Diagnostic> {
    let version = package.config.settings.version.as_ref().filter(|version| !release.is_met_by(version))?;
    let (name, Release { base, least, .. }) = (&package.name, release);
    let message = format!("the version of {name} is {version}, and its changes since {base} call for {least}");
    Some(
        Diagnostic::warning(Code::VersionTooLow, message)
            .help(format!("raise `version` in {FILE_NAME}, or `--sdk-version`")),
    )
}

impl LoadedPackage {
    fn package(&self, renamed: Option<&str>) -> Package {
        Package { name: renamed.unwrap_or(&self.name).into(), builtin: false, settings: self.config.settings.clone() }
    }
}

fn load(builder: &mut Builder) -> Result<LoadedPackage, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let Some(models) = builder.models(&mut diagnostics) else { return Err(diagnostics) };
    Ok(LoadedPackage { config: builder.config().clone(), name: builder.name().into(), models, warnings: diagnostics })
}

/// A package whose folders held no schema yet is empty, so that all of it counts as added.
fn load_or_empty(mut builder: Builder) -> Result<LoadedPackage, Vec<Diagnostic>> {
    let (config, name) = (builder.config().clone(), builder.name().to_owned());
    let is_local = config.sources.iter().all(|source| matches!(source, Source::Path(_)));
    match load(&mut builder) {
        Err(errors) if is_local && errors.iter().any(|error| error.is_error() && error.code == Code::NoSchema) => {
            Ok(LoadedPackage { config, name, models: Models::default(), warnings: Vec::new() })
        }
        result => result,
    }
}

/// A warning about no file is kept only if both sources have it: a glob that matches in one is the change to report.
fn merge_warnings(mut old: Vec<Diagnostic>, new: Vec<Diagnostic>) -> Vec<Diagnostic> {
    old.retain(|warning| warning.file.is_some() || new.contains(warning));
    old.extend(new.into_iter().filter(|warning| warning.file.is_some()));
    old.dedup();
    old
}

type Fallible<T> = Result<T, Vec<Diagnostic>>;

/// Both values, or the errors of both, so that those of the old side hide none of the new side.
fn both<T>(results: (Fallible<T>, Fallible<T>)) -> Fallible<(T, T)> {
    match results {
        (Ok(old), Ok(new)) => Ok((old, new)),
        (old, new) => Err(old.err().into_iter().chain(new.err()).flatten().collect()),
    }
}
