//! Does what crd2pulumi does: builds the same sources once for each language, each into a folder of its own.

mod gen_sdk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::request::{ProjectPaths, config_of, parse_sources};
use crate::build::{Options, Report};
use crate::config::{Compat, Language, PackageConfig};
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::{self, GenSdkLanguage};
use crate::output::Manifest;
use crate::paths::canonical;
use crate::progress::Progress;
use crate::source::Policy;

pub struct Crd2pulumiRequest {
    pub sources: Vec<String>,
    pub sdks: Vec<SdkRequest>,
    pub version: semver::Version,
    pub paths: ProjectPaths,
    pub force: bool,
}

/// The SDK that is asked for in one language.
pub struct SdkRequest {
    pub generator: Generator,
    pub name: String,
    pub out: PathBuf,
    /// What the language calls its prefix, scope, namespace or base package.
    pub namespace: Option<String>,
}

/// A language, and who prints it.
#[derive(Clone, Copy)]
pub enum Generator {
    K8sgen(Language),
    Pulumi(&'static GenSdkLanguage),
}

impl Generator {
    pub fn name(self) -> &'static str {
        match self {
            Self::K8sgen(language) => language.name(),
            Self::Pulumi(language) => language.name,
        }
    }

    fn extension(self) -> Option<&'static str> {
        match self {
            Self::K8sgen(language) => lang::profile(language).extension,
            Self::Pulumi(language) => Some(language.extension),
        }
    }
}

/// Builds the SDKs in turn, and hands each report to `on_report` as soon as it is there.
pub fn generate(
    request: &Crd2pulumiRequest,
    progress: &Arc<Progress>,
    mut on_report: impl FnMut(&Report),
) -> Result<(), Vec<Diagnostic>> {
    let options = Options { force: request.force, ..Options::default() };
    for (sdk, package) in request.sdks.iter().zip(packages(request)?) {
        let report = match sdk.generator {
            Generator::K8sgen(_) => {
                let project = request.paths.project(config_of(package), Policy::default());
                project.builders(progress).remove(0).reconcile(options)
            }
            Generator::Pulumi(language) => {
                gen_sdk::generate(language, sdk.namespace.as_deref(), &package, options, progress)?
            }
        };
        on_report(&report);
        // The other languages have the same sources, and would only repeat what is wrong with those.
        if report.diagnostics.iter().any(|error| error.is_error() && !concerns_only(&sdk.out, error)) {
            break;
        }
    }
    Ok(())
}

/// Whether an error is about the output folder `out`, so that a build into another folder may still succeed.
fn concerns_only(out: &Path, error: &Diagnostic) -> bool {
    match error.code {
        Code::InTheWay | Code::DamagedManifest | Code::NewerFormat | Code::ModuleRenamed | Code::RollbackFailed => true,
        Code::Io => error.file.as_ref().is_some_and(|file| Path::new(file).starts_with(out)),
        _ => false,
    }
}

/// The package of each SDK, if all of them are valid. So a mistake in the last is found before the first is built.
fn packages(request: &Crd2pulumiRequest) -> Result<Vec<PackageConfig>, Vec<Diagnostic>> {
    if request.sdks.is_empty() {
        let error = Diagnostic::error(Code::Usage, "no language is chosen");
        return Err(error.help("pass `--python`, `--nodejs`, `--go`, `--dotnet` or `--java`").into());
    }
    let mut template = PackageConfig::new(parse_sources(&request.sources)?);
    template.settings.version = Some(request.version.clone());
    template.settings.compat = Some(Compat::Crd2pulumi);
    template.settings.flat = true;

    let mut packages: Vec<PackageConfig> = Vec::new();
    let mut errors = Vec::new();
    for sdk in &request.sdks {
        let package = package_of(sdk, &template);
        errors.extend(package.problems().into_iter().map(|(_, problem)| problem));
        let is_shared = packages.iter().any(|other| canonical(&other.out) == canonical(&sdk.out));
        if is_shared || holds_another_language(sdk) {
            let message = format!("two languages are written to {}", sdk.out.display());
            errors.push(Diagnostic::error(Code::SharedOutput, message).help("give each language a path of its own"));
        }
        packages.push(package);
    }
    if errors.is_empty() { Ok(packages) } else { Err(errors) }
}

fn package_of(sdk: &SdkRequest, template: &PackageConfig) -> PackageConfig {
    let mut package = PackageConfig { name: Some(sdk.name.clone()), out: sdk.out.clone(), ..template.clone() };
    match sdk.generator {
        Generator::K8sgen(language) => {
            package.settings.set_languages(&[language]);
            if let Some(namespace) = &sdk.namespace {
                lang::set_namespace(&mut package.settings, language, namespace);
            }
        }
        Generator::Pulumi(_) => package.settings.set_languages(&[lang::pulumi_schema()]),
    }
    package
}

/// crd2pulumi would add to such a folder, whereas a build would remove the other language.
fn holds_another_language(sdk: &SdkRequest) -> bool {
    let Ok(manifest) = Manifest::read(&sdk.out) else { return false };
    let mut extensions: Vec<&str> = lang::profiles().filter_map(|profile| profile.extension).collect();
    extensions.retain(|&extension| Some(extension) != sdk.generator.extension());
    manifest.paths().any(|path| path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension)))
}
