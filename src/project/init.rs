//! Starts a project: writes a `k8sgen.toml` for the schemas in the working folder, and a `.gitattributes`.

mod choice;
mod config_text;
mod layout;
mod offers;
mod programs;
mod proposal;
mod search;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use self::config_text::config_text;
pub use self::programs::NextStep;
use self::programs::Programs;
use self::proposal::{Proposal, propose};
use self::search::find_schema_files;
use super::Project;
use super::chart_options::ChartOptions;
use super::request::PackageOverrides;
use crate::build::Options;
use crate::config::source::without_credentials;
use crate::config::{Config, FILE_NAME, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::event::PassedOver;
use crate::lang;
use crate::model::Package;
use crate::progress::Progress;
use crate::source::{Policy, can_pin};

/// The folder that is made for the CRDs of a project that has none yet.
pub const DEFAULT_SOURCE: &str = "crds";

pub struct Initialized {
    pub package: String,
    /// The sources of the new configuration, without any credentials.
    pub sources: Vec<String>,
    pub readiness: Readiness,
    pub passed_over: Vec<PassedOver>,
    /// The `helm:` and `kustomize:` sources that were found, and are not used.
    pub alternatives: Vec<String>,
    /// What was left out for a fault, and then what a build would report.
    pub diagnostics: Vec<Diagnostic>,
    pub next: NextStep,
}

/// Whether the new configuration builds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readiness {
    Builds,
    BuildsWithWarnings,
    Fails,
    /// A source would have to be fetched.
    Untried,
    /// No schema was found, so the only source is [`DEFAULT_SOURCE`].
    Empty,
}

/// Without `sources` and `charts`, the configuration names the schemas that are found below the working folder.
pub fn init(
    sources: &[String],
    charts: &[String],
    options: &ChartOptions,
    overrides: &PackageOverrides,
    force: bool,
    progress: &Arc<Progress>,
) -> Result<Initialized, Vec<Diagnostic>> {
    let path = Path::new(FILE_NAME);
    if path.exists() && !force {
        let error = Diagnostic::error(Code::InTheWay, format!("{FILE_NAME} exists already"));
        return Err(error.help("pass `--force` to replace it").into());
    }
    let searches = sources.is_empty() && charts.is_empty();
    let roots = if searches { vec![Path::new(".")] } else { sources.iter().map(Path::new).collect() };
    let roots: Vec<&Path> = roots.into_iter().filter(|root| root.is_dir() || root.is_file()).collect();
    let (files, programs) = rayon::join(|| find_schema_files(&roots, overrides, progress), Programs::find);

    let configure = |sources: &[String]| {
        let is_source = |file: &str| {
            sources.iter().any(|source| Path::new(file).starts_with(with_slashes(source.as_ref())) || source == ".")
        };
        let builtin = files.iter().any(|file| file.is_builtin && is_source(&file.path))
            || sources.iter().any(|text| text.starts_with("kubernetes:"));
        let name = overrides.name.as_deref().unwrap_or(if builtin { "kubernetes" } else { "crds" });
        let text = config_text(name, sources, charts, options, overrides, &programs.languages())?;
        Config::from_toml(&text, path, lang::all()).map(|config| (text, config, builtin))
    };
    let faults_of = |sources: &[String]| {
        configure(sources).map_or_else(|errors| errors, |(_, config, _)| try_build(config, progress))
    };
    let mut proposal = match sources {
        [] if searches => propose(&files, &faults_of),
        given => Proposal { sources: given.into(), ..Proposal::default() },
    };
    let is_empty = searches && proposal.sources.is_empty();
    proposal.sources.extend(is_empty.then(|| DEFAULT_SOURCE.into()));

    let (text, config, builtin) = configure(&proposal.sources)?;
    let package = config.packages[0].clone();
    let is_tried = !is_empty && package.all_sources().all(is_local);
    let faults = if is_tried { try_build(config, progress) } else { Vec::new() };

    fs::write(path, text).map_err(|error| Diagnostic::io("write", path, &error))?;
    mark_as_generated(&package.out)?;
    if is_empty {
        let folder = Path::new(DEFAULT_SOURCE);
        fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
    }

    let readiness = match &faults[..] {
        _ if is_empty => Readiness::Empty,
        _ if !is_tried => Readiness::Untried,
        [] => Readiness::Builds,
        _ if faults.iter().any(Diagnostic::is_error) => Readiness::Fails,
        _ => Readiness::BuildsWithWarnings,
    };
    let name = package.name.unwrap_or_default();
    let mut next = programs
        .next_step(&Package { name: name.clone(), builtin, settings: package.settings }, &with_slashes(&package.out));
    Ok(Initialized {
        package: name,
        sources: proposal.sources.iter().chain(charts).map(|source| without_credentials(source)).collect(),
        readiness,
        passed_over: proposal.passed_over,
        alternatives: proposal.alternatives,
        diagnostics: [proposal.warnings, std::mem::take(&mut next.warnings), faults].concat(),
        next,
    })
}

fn is_local(source: &Source) -> bool {
    source.remote().is_none_or(|remote| !can_pin(remote))
}

/// The errors and warnings that a build would give. Nothing is written, and nothing is fetched.
fn try_build(config: Config, progress: &Arc<Progress>) -> Vec<Diagnostic> {
    let project = Project { config: Config { file: None, ..config }, cache_root: None, policy: Policy::default() };
    let mut faults = project.readers(progress).remove(0).inspect(Options::default()).into_diagnostics();
    faults.retain(|fault| !fault.is_note());
    faults
}

/// Adds a line to `.gitattributes`, so that reviews fold the SDK away and git leaves the ends of its lines alone.
fn mark_as_generated(out: &Path) -> Result<(), Diagnostic> {
    let path = Path::new(".gitattributes");
    let line = format!("{}/** linguist-generated text=auto eol=lf", with_slashes(out).replace(' ', "[[:space:]]"));
    let existing = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    if existing.lines().any(|other| other == line) {
        return Ok(());
    }
    let gap = if existing.is_empty() || existing.ends_with('\n') { "" } else { "\n" };
    let file = fs::OpenOptions::new().append(true).create(true).open(path);
    file.and_then(|mut file| writeln!(file, "{gap}{line}")).map_err(|error| Diagnostic::io("write", path, &error))
}

/// The path as it is written in a file that is shared between systems.
fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    text.trim_start_matches("./").trim_end_matches('/').into()
}
