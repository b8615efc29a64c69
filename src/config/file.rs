//! The format of `k8sgen.toml`.

mod errors;
mod language_keys;
mod secrets;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use self::errors::{reworded, reworded_with_keys, unknown};
use self::language_keys::LanguageKeys;
use self::secrets::hide_credentials;
use super::source::SourceEntry;
use super::{About, Compat, Config, Language, LanguageSettings, PackageConfig, Selection, Settings, Source};
use crate::diagnostic::{Code, Diagnostic};

pub const FILE_NAME: &str = "k8sgen.toml";

/// The one key that is read first, so that a file for a newer release is reported as that, and not for its new keys.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Requirement {
    required_version: Option<Spanned<semver::VersionReq>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct RootTable {
    #[serde(rename = "required-version")]
    _required_version: Option<String>,
    cache_dir: Option<PathBuf>,
    #[serde(default)]
    package: Vec<Spanned<PackageTable>>,
}

/// A `[[package]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
struct PackageTable {
    name: Option<String>,
    sources: Option<Vec<Spanned<SourceEntry>>>,
    #[serde(default)]
    charts: Vec<Spanned<SourceEntry>>,
    out: Option<Spanned<PathBuf>>,
    languages: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    modules: BTreeMap<String, String>,
    #[serde(default)]
    aliases: BTreeMap<String, Vec<String>>,
    version: Option<semver::Version>,
    provider_version: Option<semver::Version>,
    description: Option<String>,
    license: Option<String>,
    repository: Option<String>,
    homepage: Option<String>,
    compat: Option<Compat>,
    #[serde(default)]
    flat: bool,
    /// [`LanguageKeys`] reads these, before Serde sees the rest.
    #[serde(skip)]
    of_languages: LanguageSettings,
}

impl Config {
    /// Reads `text`, the content of the file at `path`. The first of the known `languages` is the default.
    pub fn from_toml(text: &str, path: &Path, languages: &[Language]) -> Result<Self, Vec<Diagnostic>> {
        let mut reader = ConfigReader { text, path, languages, errors: Vec::new() };
        match reader.read() {
            Ok(config) if reader.errors.is_empty() => return Ok(config),
            Ok(_) => {}
            Err(error) => reader.errors.push(error),
        }
        Err(reader.errors.into_iter().map(|error| hide_credentials(error, text).in_file(path.display())).collect())
    }
}

/// The last step in reading an entry of `sources` or of `charts`.
type Finish = fn(Source) -> Result<Source, Diagnostic>;

struct ConfigReader<'a> {
    text: &'a str,
    path: &'a Path,
    languages: &'a [Language],
    /// The errors after which the rest of the file can still be checked.
    errors: Vec<Diagnostic>,
}

impl<'a> ConfigReader<'a> {
    fn read(&mut self) -> Result<Config, Diagnostic> {
        self.check_required_version()?;
        let root = self.root_table()?;
        if root.package.is_empty() {
            let error = Diagnostic::error(Code::InvalidConfig, "there is no package to build");
            return Err(error.help("add a `[[package]]` with `sources`"));
        }
        let mut packages = Vec::new();
        let mut outs: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
        for table in root.package {
            let start = table.span().start;
            let package = self.package(table.into_inner(), start)?;
            if let Some(earlier) = outs.insert(normalized(&package.out), package.out.clone()) {
                let message = format!("two packages are written to {}", earlier.display());
                let error = Diagnostic::error(Code::SharedOutput, message).help("give each package its own `out`");
                self.report(error, start);
            }
            packages.push(package);
        }
        let cache_dir = root.cache_dir.map(|folder| self.base().join(folder));
        Ok(Config { file: Some(self.path.into()), cache_dir, is_overridden: false, packages })
    }

    /// The folder from which the file's relative paths start.
    fn base(&self) -> &'a Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn report(&mut self, error: Diagnostic, offset: usize) {
        self.errors.push(error.at_offset(self.text, offset));
    }

    fn check_required_version(&self) -> Result<(), Diagnostic> {
        let requirement: Requirement = toml::from_str(self.text).map_err(|error| reworded(&error, self.text))?;
        let Some(required) = requirement.required_version else { return Ok(()) };
        let running = env!("CARGO_PKG_VERSION");
        if running.parse().is_ok_and(|version| required.get_ref().matches(&version)) {
            return Ok(());
        }
        let message = format!("this project needs k8sgen {}, and this is {running}", required.get_ref());
        Err(Diagnostic::error(Code::RequiredVersion, message)
            .at_offset(self.text, required.span().start)
            .help("install a release that matches, or change `required-version`"))
    }

    /// Takes the keys of the languages out of each package, and lets Serde read what is left.
    fn root_table(&self) -> Result<RootTable, Diagnostic> {
        let mut document = DeTable::parse(self.text).map_err(|error| reworded(&error, self.text))?;
        let language_keys = LanguageKeys::new(self.languages, self.text);
        let mut language_settings = Vec::new();
        let mut spans_of_package_keys = Vec::new();
        if let Some(DeValue::Array(packages)) = document.get_mut().get_mut("package").map(Spanned::get_mut) {
            for package in packages.iter_mut() {
                if let DeValue::Table(package) = package.get_mut() {
                    language_settings.push(language_keys.take_from(package)?);
                    spans_of_package_keys.extend(package.keys().map(Spanned::span));
                }
            }
        }
        let mut root = RootTable::deserialize(Deserializer::from(document)).map_err(|error| {
            if error.span().is_some_and(|span| spans_of_package_keys.contains(&span)) {
                reworded_with_keys(&error, self.text, &language_keys.outermost_names())
            } else {
                reworded(&error, self.text)
            }
        })?;
        for (package, settings) in root.package.iter_mut().zip(language_settings) {
            package.get_mut().of_languages = settings;
        }
        Ok(root)
    }

    /// Checks and completes the package that starts at the offset `start`.
    fn package(&mut self, table: PackageTable, start: usize) -> Result<PackageConfig, Diagnostic> {
        let PackageTable { name, include, exclude, modules, aliases, compat, flat, of_languages, .. } = table;
        let defaults = PackageConfig::new(Vec::new());
        let mut settings = Settings {
            languages: Vec::new(),
            version: table.version,
            provider_version: table.provider_version.unwrap_or(defaults.settings.provider_version),
            about: About {
                description: table.description,
                license: table.license,
                repository: table.repository,
                homepage: table.homepage,
            },
            compat,
            flat,
            of_languages,
        };
        settings.set_languages(&self.chosen_languages(table.languages)?);
        let out = table.out.map_or(defaults.out, |out| self.checked_out(out));
        let out = self.base().join(out);

        if table.sources.is_none() && table.charts.is_empty() {
            let error = Diagnostic::error(Code::InvalidConfig, "missing key `sources`").at_offset(self.text, start);
            return Err(error.help("name a file or folder of CRDs there, or a chart under `charts`"));
        }
        let entries = table.sources.unwrap_or_default();
        let names_a_source = !entries.is_empty() || !table.charts.is_empty();
        let sources = self.sources(entries, Ok);
        let charts = self.sources(table.charts, Source::into_typed_chart);

        let selection = Selection { include, exclude, modules, aliases };
        let mut package = PackageConfig { name, sources, charts, out, selection, settings };
        package.complete_charts();
        for (text_at_fault, problem) in package.problems() {
            // If every source was invalid, the list is empty only because of errors that have been reported.
            if !(text_at_fault == "sources" && names_a_source) {
                self.report(problem, start + self.text[start..].find(text_at_fault).unwrap_or(0));
            }
        }
        Ok(package)
    }

    fn sources(&mut self, entries: Vec<Spanned<SourceEntry>>, finish: Finish) -> Vec<Source> {
        let mut sources = Vec::new();
        for entry in entries {
            let offset = entry.span().start;
            match entry.into_inner().into_source(self.base()).and_then(finish) {
                Ok(source) => sources.push(source),
                Err(error) => self.report(error, offset),
            }
        }
        sources
    }

    fn chosen_languages(&self, names: Option<Vec<Spanned<String>>>) -> Result<Vec<Language>, Diagnostic> {
        let Some(names) = names else { return Ok(self.languages.iter().take(1).copied().collect()) };
        let known: Vec<&str> = self.languages.iter().map(|language| language.name()).collect();
        let find = |name: Spanned<String>| match known.iter().position(|known| known == name.get_ref()) {
            Some(position) => Ok(self.languages[position]),
            None => Err(unknown("value", name.get_ref(), &known).at_offset(self.text, name.span().start)),
        };
        names.into_iter().map(find).collect()
    }

    fn checked_out(&mut self, out: Spanned<PathBuf>) -> PathBuf {
        if out.get_ref().as_os_str().is_empty() {
            let help = "name a folder, write `.` for the folder of this file, or drop the key to use `sdk`";
            self.report(Diagnostic::error(Code::InvalidConfig, "`out` is empty").help(help), out.span().start);
        }
        out.into_inner()
    }
}

/// One spelling for `sdk`, `./sdk` and `a/../sdk`. Links are not followed: a build checks those on the disk.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
