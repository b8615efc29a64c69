//! What a command line says about a project, and how that is combined with `k8sgen.toml`.

use std::env;
use std::path::{Path, PathBuf};

use super::Project;
use super::chart_options::ChartOptions;
use super::config_file::{nearest_config, read_config};
use crate::cache;
use crate::config::{Config, FILE_NAME, Language, PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::lang;
use crate::source::Policy;

#[derive(Clone, Debug, Default)]
pub struct ProjectRequest {
    /// The sources of one package. If there are none, the packages are those of the configuration file.
    pub sources: Vec<String>,
    /// The charts of that package.
    pub charts: Vec<String>,
    pub chart_options: ChartOptions,
    pub overrides: PackageOverrides,
    pub paths: ProjectPaths,
    pub policy: Policy,
}

/// The settings of a package that options on the command line replace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackageOverrides {
    pub out: Option<PathBuf>,
    pub languages: Vec<Language>,
    /// Chooses one of several packages, or renames the only one.
    pub name: Option<String>,
    pub version: Option<semver::Version>,
    pub include: Vec<String>,
    /// Unlike the other overrides, these globs add to those of the file.
    pub exclude: Vec<String>,
}

/// Where the configuration file and the cache are, if not in their usual places.
#[derive(Clone, Debug, Default)]
pub struct ProjectPaths {
    pub config: Option<PathBuf>,
    pub cache_dir: Option<PathBuf>,
    pub no_cache: bool,
}

impl ProjectRequest {
    /// Makes the project. Each call reads the configuration file afresh.
    pub fn load(&self) -> Result<Project, Vec<Diagnostic>> {
        let package = parse_package(&self.sources, &self.charts, &self.chart_options)?;
        let mut config = match self.config_file()? {
            Some(file) => read_config(&file)?,
            None => config_of(package),
        };
        self.overrides.apply(&mut config)?;
        Ok(self.paths.project(config, self.policy))
    }

    /// Whether the command line itself says what to build.
    pub fn names_a_package(&self) -> bool {
        !self.sources.is_empty() || !self.charts.is_empty()
    }

    /// The file that [`Self::load`] reads. It reads none if the sources are given.
    pub fn config_file(&self) -> Result<Option<PathBuf>, Diagnostic> {
        if self.names_a_package() {
            return Ok(None);
        }
        let Some(file) = self.paths.config_file() else {
            let message = format!("no SOURCE is given, and there is no {FILE_NAME} here or above");
            let help = "name your CRDs, as in `k8sgen build crds/`, or run `k8sgen init`";
            return Err(Diagnostic::error(Code::Usage, message).help(help));
        };
        Ok(Some(file))
    }

    /// Prepares to load the project again and again, as a watcher does.
    pub fn reloader(mut self) -> Result<Reloader, Vec<Diagnostic>> {
        // The file is chosen once, or a checkout that removes it for a moment would lead to one further up.
        let config_file = self.config_file()?;
        self.paths.config.clone_from(&config_file);
        // A broken file may be mended while the watcher runs, but a wrong command line cannot be.
        if config_file.as_deref().is_some_and(Path::is_file) {
            self.chart_options.apply(&mut [])?;
        } else {
            self.load()?;
        }
        let folder = env::current_dir().map_err(|error| Diagnostic::io("read", Path::new("."), &error))?;
        Ok(Reloader { request: self, config_file, folder })
    }
}

/// Loads one project again and again, from the same configuration file and the same working folder.
pub struct Reloader {
    request: ProjectRequest,
    pub config_file: Option<PathBuf>,
    folder: PathBuf,
}

impl Reloader {
    pub fn load(&self) -> Result<Project, Vec<Diagnostic>> {
        // The working folder may have been removed and made again.
        env::set_current_dir(&self.folder).map_err(|error| Diagnostic::io("enter", &self.folder, &error))?;
        self.request.load()
    }
}

/// A package of these sources, with the settings that hold when nothing else is said.
pub(super) fn default_package(sources: Vec<Source>) -> PackageConfig {
    let mut package = PackageConfig::new(sources);
    package.settings.set_languages(&[lang::default()]);
    package
}

/// The package of a command line's sources and charts.
pub(super) fn parse_package(
    sources: &[String],
    charts: &[String],
    options: &ChartOptions,
) -> Result<PackageConfig, Vec<Diagnostic>> {
    let mut all = parse_sources(&[sources, charts].concat())?;
    options.apply(&mut all)?;
    let charts = all.split_off(sources.len()).into_iter().map(Source::into_typed_chart).collect::<Result<_, _>>()?;
    let mut package = PackageConfig { charts, ..default_package(all) };
    package.complete_charts();
    Ok(package)
}

/// The configuration of one package that comes from no file.
pub(super) fn config_of(package: PackageConfig) -> Config {
    Config { file: None, cache_dir: None, is_overridden: false, packages: vec![package] }
}

pub(super) fn parse_sources(texts: &[String]) -> Result<Vec<Source>, Vec<Diagnostic>> {
    let (mut sources, mut errors) = (Vec::new(), Vec::new());
    for text in texts {
        match Source::parse(text, Path::new("")) {
            Ok(source) => sources.push(source),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(sources) } else { Err(errors) }
}

impl PackageOverrides {
    pub(super) fn apply(&self, config: &mut Config) -> Result<(), Vec<Diagnostic>> {
        if config.packages.len() > 1 {
            self.choose_package(config)?;
        }
        let mut errors = Vec::new();
        for package in &mut config.packages {
            let configured = package.clone();
            self.apply_to_package(package);
            config.is_overridden |= *package != PackageConfig { out: package.out.clone(), ..configured };
            errors.extend(package.problems().into_iter().map(|(_, problem)| problem));
        }
        errors.dedup();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Keeps only the package that `--name` chooses among several.
    fn choose_package(&self, config: &mut Config) -> Result<(), Diagnostic> {
        if let Some(name) = &self.name {
            let names: Vec<String> = config.packages.iter().filter_map(|package| package.name.clone()).collect();
            if !names.contains(name) {
                let error = Diagnostic::error(Code::Usage, format!("{FILE_NAME} has no package named `{name}`"));
                return Err(error.help(format!("it has: {}", names.join(", "))));
            }
            config.packages.retain(|package| package.name.as_ref() == Some(name));
        }
        if self.out.is_some() && config.packages.len() > 1 {
            let message = format!("`--out` is for one package, and {FILE_NAME} has several");
            return Err(Diagnostic::error(Code::Usage, message).help("choose one with `--name`"));
        }
        Ok(())
    }

    fn apply_to_package(&self, package: &mut PackageConfig) {
        if self.name.is_some() {
            package.name.clone_from(&self.name);
        }
        if let Some(out) = &self.out {
            package.out.clone_from(out);
        }
        if !self.languages.is_empty() {
            package.settings.set_languages(&self.languages);
        }
        if self.version.is_some() {
            package.settings.version.clone_from(&self.version);
        }
        if !self.include.is_empty() {
            package.selection.include.clone_from(&self.include);
        }
        package.selection.exclude.extend_from_slice(&self.exclude);
    }
}

impl ProjectPaths {
    /// The file that was named, or else the nearest `k8sgen.toml`.
    pub(super) fn config_file(&self) -> Option<PathBuf> {
        self.config.clone().or_else(nearest_config)
    }

    /// The folder of the cache. `configured` is the `cache-dir` of the configuration file.
    pub(super) fn cache_root(&self, configured: Option<&Path>) -> Option<PathBuf> {
        if self.no_cache {
            return None;
        }
        self.cache_dir.as_deref().or(configured).map(PathBuf::from).or_else(cache::default_root)
    }

    pub(super) fn project(&self, config: Config, policy: Policy) -> Project {
        Project { cache_root: self.cache_root(config.cache_dir.as_deref()), config, policy }
    }
}
