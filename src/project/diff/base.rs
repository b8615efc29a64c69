//! The configuration of a project as a git revision has it, pointed at copies of that revision's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::source::{Address, Chart, Kustomization, SourceLocation};
use crate::config::{Config, PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::paths::canonical;
use crate::project::config_file::read_config_as;
use crate::project::request::PackageOverrides;
use crate::source::kustomize::{self, Usage};
use crate::source::{LOCK_FILE, Revision, helm, vendor};

/// The revision's configuration, or `today`'s if it has none. Its local sources and its pins are the revision's.
pub fn config_at(
    revision: &mut Revision,
    today: &Config,
    overrides: &PackageOverrides,
) -> Result<Config, Vec<Diagnostic>> {
    let own_config = read_own_config(revision, today, overrides)?;
    let mut copier = SourceCopier { revision, must_exist: own_config.is_some() };
    let mut config = own_config.unwrap_or_else(|| without_versions(today));

    if let Some(file) = &today.file {
        if overrides.name.is_some() {
            config.packages.retain(|old| is_same_package(old, &today.packages[0], today));
        }
        copier.revision.copy(&file.with_file_name(LOCK_FILE))?;
        copier.revision.copy(&file.with_file_name(vendor::FOLDER))?;
        config.file = copier.revision.path_of_copy(file);
    }
    for package in &mut config.packages {
        for source in std::mem::take(&mut package.sources) {
            package.sources.extend(copier.copy_source(source)?);
        }
        for chart in std::mem::take(&mut package.charts) {
            package.charts.extend(copier.copy_source(chart)?);
        }
    }
    Ok(config)
}

/// Today's versions say nothing of what an earlier revision was released as.
fn without_versions(today: &Config) -> Config {
    let mut config = today.clone();
    config.packages.iter_mut().for_each(|package| package.settings.version = None);
    config
}

/// A package is recognised by its name, or by its output folder if the name has changed.
pub fn is_same_package(old: &PackageConfig, new: &PackageConfig, today: &Config) -> bool {
    let with_old_name = today.packages.iter().filter(|package| package.name.is_some() && package.name == old.name);
    if with_old_name.count() == 1 { old.name == new.name } else { old.out == new.out }
}

/// The revision's version of today's configuration file, if it has one.
fn read_own_config(
    revision: &mut Revision,
    today: &Config,
    overrides: &PackageOverrides,
) -> Result<Option<Config>, Vec<Diagnostic>> {
    let Some(file) = &today.file else { return Ok(None) };
    let Some(copy) = revision.copy(file)? else { return Ok(None) };
    // The copy is read as if it lay where today's file does, so that its paths are those of the work tree.
    let mut config = read_config_as(&copy, file)?;
    PackageOverrides { name: None, out: None, version: None, ..overrides.clone() }.apply(&mut config)?;
    Ok(Some(config))
}

type CopyFunction = fn(&mut Revision, &Path) -> Result<Option<PathBuf>, Diagnostic>;

/// Copies local sources out of a revision.
struct SourceCopier<'a> {
    revision: &'a mut Revision,
    /// Whether a source that the revision lacks is an error, as it is when the revision's own configuration names it.
    must_exist: bool,
}

impl SourceCopier<'_> {
    /// The source, pointed at the revision's copy. It is absent if the revision does not have it.
    fn copy_source(&mut self, source: Source) -> Result<Option<Source>, Diagnostic> {
        match source {
            Source::Path(path) => Ok(self.copy_path(&path, Revision::copy_schemas)?.map(Source::Path)),
            Source::Remote(mut remote) => {
                let exists = match &mut remote.location {
                    SourceLocation::Helm(chart) => self.copy_chart(chart)?,
                    SourceLocation::Kustomize(kustomization) => self.copy_kustomization(kustomization)?,
                    _ => true,
                };
                Ok(exists.then_some(Source::Remote(remote)))
            }
            other => Ok(Some(other)),
        }
    }

    /// Points a chart at the revision's values and, if it is local, at its copy. Returns false if the revision lacks it.
    fn copy_chart(&mut self, chart: &mut Chart) -> Result<bool, Diagnostic> {
        for file in &mut chart.values_files {
            if let Some(copy) = self.revision.copy(file)? {
                *file = copy;
            }
        }
        let local_path = helm::local_path(chart);
        let copy = match &local_path {
            Some(path) => self.copy_path(path, Revision::copy)?,
            None if chart.repository.is_some() => None,
            // The revision may have a folder of that name, though the work tree has none.
            None => self.revision.copy(&chart.base.join(chart.reference.secret()))?,
        };
        if let Some(copy) = &copy {
            chart.reference = Address::new(&canonical(copy).to_string_lossy());
        }
        Ok(copy.is_some() || local_path.is_none())
    }

    /// Points a kustomization at the revision's copy. Returns false if the revision lacks it.
    fn copy_kustomization(&mut self, kustomization: &mut Kustomization) -> Result<bool, Diagnostic> {
        let Some(copy) = self.copy_path(&kustomization.folder, copy_kustomize_tree)? else { return Ok(false) };
        kustomization.folder = copy;
        Ok(true)
    }

    /// Where to read the revision's version of a file or folder, unless the revision lacks it.
    fn copy_path(&mut self, path: &Path, copy: CopyFunction) -> Result<Option<PathBuf>, Diagnostic> {
        if self.revision.path_of_copy(path).is_none() {
            self.revision.warn(format!("{} is outside the repository, so it is compared with itself", path.display()));
            return Ok(Some(path.into()));
        }
        if let Some(copied) = copy(self.revision, path)? {
            return Ok(Some(copied));
        }
        let message = format!("the source {} is not in `{}`", path.display(), self.revision.name());
        if self.must_exist {
            let help = "git must hold it, and not in a submodule; or compare two checkouts with `k8sgen diff OLD NEW`";
            return Err(Diagnostic::error(Code::Revision, message).help(help));
        }
        self.revision.warn(message + ", so all in it counts as added");
        Ok(None)
    }
}

/// Copies a kustomization and all that it uses. Each file that is copied may name more.
fn copy_kustomize_tree(revision: &mut Revision, folder: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let Some(copy) = revision.path_of_copy(folder) else { return Ok(None) };
    if !copy_kustomization_file(revision, folder)? {
        return Ok(None);
    }
    let mut seen = BTreeSet::new();
    loop {
        let files = Usage::of(&copy).files;
        let in_work_tree = files.iter().filter_map(|file| Some(folder.join(file.path.strip_prefix(&copy).ok()?)));
        let new: Vec<PathBuf> = in_work_tree.filter(|path| seen.insert(path.clone())).collect();
        if new.is_empty() {
            return Ok(Some(copy));
        }
        for path in new {
            if revision.path_of_copy(&path).is_none() {
                let message =
                    format!("`kustomize:{}` uses {}, outside the repository", folder.display(), path.display());
                let help = "compare two checkouts with `k8sgen diff OLD NEW`";
                return Err(Diagnostic::error(Code::Revision, message).help(help));
            }
            if !copy_kustomization_file(revision, &path)? {
                revision.copy(&path)?;
            }
        }
    }
}

/// Returns whether the revision has a kustomization in this folder.
fn copy_kustomization_file(revision: &mut Revision, folder: &Path) -> Result<bool, Diagnostic> {
    let mut exists = false;
    for name in kustomize::FILE_NAMES {
        exists |= revision.copy(&folder.join(name))?.is_some();
    }
    Ok(exists)
}
