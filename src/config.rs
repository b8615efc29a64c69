//! What to build: the packages of a `k8sgen.toml` or of a command line.

mod about;
mod file;
mod language;
mod name_rule;
pub mod source;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

pub use self::about::{About, version_in_tag};
pub use self::file::FILE_NAME;
pub use self::language::{Language, LanguageKey, LanguageSettings, ValueRule};
pub use self::name_rule::NameRule;
use self::name_rule::{invalid, is_name};
pub use self::source::Source;
use crate::diagnostic::{Code, Diagnostic};

/// The default release of the Kubernetes provider. Programs download it, so it must be one that exists.
const PROVIDER_VERSION: semver::Version = semver::Version::new(4, 34, 2);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The `k8sgen.toml` that was read, if there is one.
    pub file: Option<PathBuf>,
    pub cache_dir: Option<PathBuf>,
    /// Whether options of the command line have changed what a package holds.
    pub is_overridden: bool,
    pub packages: Vec<PackageConfig>,
}

/// One SDK to build. Its paths are absolute, or relative to the working folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PackageConfig {
    /// Without a name, the package is `kubernetes` if its sources hold the built-in API, and otherwise `crds`.
    pub name: Option<String>,
    pub sources: Vec<Source>,
    /// The `helm:` sources whose values get types.
    pub charts: Vec<Source>,
    pub out: PathBuf,
    pub selection: Selection,
    pub settings: Settings,
}

/// Which kinds the SDK has, and under which names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// The name of a module, by API group.
    pub modules: BTreeMap<String, String>,
    /// Former versions or whole tokens, by `group/Kind`.
    pub aliases: BTreeMap<String, Vec<String>>,
}

/// How the SDK is printed and packaged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The languages to generate, sorted and each once. The default settings have none.
    pub languages: Vec<Language>,
    /// The version, if one is set. [`crate::model::Package::version`] has the default.
    pub version: Option<semver::Version>,
    pub provider_version: semver::Version,
    pub about: About,
    pub compat: Option<Compat>,
    /// Whether the one language goes straight into `out`, with no folder of its own.
    pub flat: bool,
    pub of_languages: LanguageSettings,
}

/// Another generator whose packages the SDK stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compat {
    Crd2pulumi,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            languages: Vec::new(),
            version: None,
            provider_version: PROVIDER_VERSION,
            about: About::default(),
            compat: None,
            flat: false,
            of_languages: LanguageSettings::default(),
        }
    }
}

impl Settings {
    pub fn set_languages(&mut self, languages: &[Language]) {
        self.languages = languages.to_vec();
        self.languages.sort();
        self.languages.dedup();
    }

    pub fn mimics_crd2pulumi(&self) -> bool {
        self.compat == Some(Compat::Crd2pulumi)
    }
}

impl PackageConfig {
    /// A package with the default settings, and so with no language yet.
    pub fn new(sources: Vec<Source>) -> Self {
        let (selection, settings) = Default::default();
        Self { name: None, sources, charts: Vec::new(), out: "sdk".into(), selection, settings }
    }

    /// The sources of schemas, and then the charts.
    pub fn all_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().chain(&self.charts)
    }

    /// A chart that names no version, and is among the sources too, takes its version and its repository from there.
    pub fn complete_charts(&mut self) {
        for chart in self.charts.iter_mut().filter_map(Source::chart_mut).filter(|chart| chart.version.is_none()) {
            let mut alike = self.sources.iter().filter_map(Source::chart).filter(|source| {
                source.reference == chart.reference
                    && (chart.repository.is_none() || chart.repository == source.repository)
            });
            if let Some(source) = alike.next() {
                (chart.version, chart.repository) = (source.version.clone(), source.repository.clone());
                chart.plain_http |= source.plain_http;
            }
        }
    }

    /// An error for each setting that would make a broken SDK, beside the text at fault.
    pub fn problems(&self) -> Vec<(&str, Diagnostic)> {
        let error = |message| Diagnostic::error(Code::InvalidConfig, message);
        let mut problems = Vec::new();
        problems.extend(self.name.as_deref().and_then(|name| NameRule::PACKAGE.problem(name)));
        problems.extend(self.settings.of_languages.problems());
        problems.extend(self.settings.about.problems());
        problems.extend(self.selection.problems());
        if self.settings.flat && self.settings.languages.len() > 1 {
            problems.push(("flat", error("`flat` needs a package with one language")));
        }
        if self.settings.languages.is_empty() {
            problems.push(("languages", error("`languages` is empty").help("name one, or drop the key")));
        }
        if self.sources.is_empty() && self.charts.is_empty() {
            let help = "name a file or folder of CRDs, or a chart under `charts`";
            problems.push(("sources", error("`sources` is empty").help(help)));
        }
        problems
    }
}

impl Selection {
    fn problems(&self) -> Vec<(&str, Diagnostic)> {
        let mut problems = Vec::new();
        for module in self.modules.values() {
            if !is_name(module, "_") || module.contains(char::is_uppercase) {
                let help = "start with a letter, and use lower-case letters, digits and `_`";
                problems.push(invalid(module, "module name", help));
            }
        }
        for glob in self.include.iter().chain(&self.exclude) {
            if globset::Glob::new(glob).is_err() {
                problems.push(invalid(glob, "glob", "write it like `apps/*` or `*/v1/Deployment`"));
            }
        }
        for (kind, aliases) in &self.aliases {
            if kind.split('/').count() != 2 {
                problems.push(invalid(kind, "kind to alias", "write it like `example.com/Widget`"));
            }
            for alias in aliases {
                let is_token = alias.split(':').filter(|part| !part.is_empty()).count() == 3;
                if !is_token && !is_name(alias, "-") {
                    let help = "give a version, or a token like `kubernetes:example.com/v1:Widget`";
                    problems.push(invalid(alias, "alias", help));
                }
            }
        }
        problems
    }
}
