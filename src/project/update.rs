//! Moves the pins of `k8sgen.lock` to what the remote sources have now, and finds what that changes in each SDK.

use std::path::PathBuf;
use std::sync::Arc;

use super::Project;
use super::config_file::read_config;
use super::diff::PackageDiff;
use super::request::ProjectPaths;
use super::used_by::UsedBy;
use super::validate::Report;
use super::vendor::{self, Vendored, pinnable_sources};
use crate::build::Builder;
use crate::config::source::Remote;
use crate::config::{Config, FILE_NAME, PackageConfig};
use crate::diagnostic::{Code, Diagnostic};
use crate::output::MANIFEST;
use crate::progress::Progress;
use crate::source::{LOCK_FILE, Pin, Policy, Resolved, Resolver};

pub struct Updated {
    /// One for each source that was chosen, whether or not its pin moves.
    pub pins: Vec<PinUpdate>,
    /// One for each package in which a source has new content.
    pub packages: Vec<PackageUpdate>,
    /// What the new schemas say of the objects of `--used-by`.
    pub validation: Option<Report>,
    /// What happened to the vendored copies, if the project has any.
    pub vendored: Option<Vendored>,
    pub warnings: Vec<Diagnostic>,
}

pub struct PinUpdate {
    pub remote: Remote,
    /// The source's pin, or else the one that it had before its version or its options were changed.
    pub old: Option<Pin>,
    pub new: Resolved,
    /// Whether the pin of another source tells the same, as it does for a chart that is both typed and a source.
    pub is_shared: bool,
    /// Whether the typed chart that shares this pin has other files than it had.
    has_new_chart: bool,
    /// What stands for the source before the update, unless the lock file gives that.
    stand_in: Option<Resolved>,
}

/// What the new pins change for the users of one package.
pub struct PackageUpdate {
    pub package: String,
    pub diff: Option<PackageDiff>,
    /// Why `diff` is absent or incomplete, if it is.
    pub unknown_past: Option<UnknownPast>,
}

/// Why it is not known what a package held before the update.
pub enum UnknownPast {
    /// The package cannot be read as it was pinned.
    Unreadable,
    /// These sources had no pin.
    Unpinned(Vec<String>),
}

impl PinUpdate {
    pub fn has_new_content(&self) -> bool {
        self.old.as_ref().is_none_or(|old| old.digest != self.new.pin.digest)
    }

    /// Whether the pin has the digests that it had, including that of a typed chart that shares it.
    pub fn keeps_all_content(&self) -> bool {
        !self.has_new_content() && !self.has_new_chart
    }

    /// Whether the lock file has anything else for this source than it had.
    pub fn moves(&self) -> bool {
        self.old.as_ref() != Some(&self.new.pin) || self.has_new_chart
    }

    /// The text that the source had when it was last pinned, if that was another.
    pub fn former_source(&self) -> Option<&str> {
        self.old.as_ref().map(|old| &*old.key.source).filter(|old| *old != self.new.pin.key.source)
    }

    /// Whether the source had other options or another version, whose files can no longer be had.
    fn has_lost_its_past(&self) -> bool {
        self.stand_in.is_none() && self.old.as_ref().is_some_and(|old| old.key != self.new.pin.key)
    }
}

/// Updates the sources that `names` choose, or all if there are no names. A dry run writes nothing.
pub fn update(
    paths: &ProjectPaths,
    names: &[String],
    used_by: &[PathBuf],
    dry_run: bool,
    progress: &Arc<Progress>,
) -> Result<Updated, Vec<Diagnostic>> {
    let project = load(paths)?;
    let used_by = UsedBy::read(used_by)?;
    let resolver = project.resolver();
    let mut warnings = Vec::new();
    let pins = fetch_latest(&resolver, &choose_sources(names, &project.config)?, progress, &mut warnings)?;

    // The comparison comes before any write, so that a pin moves only to schemas that can be built.
    let (mut packages, mut updated_builders) = (Vec::new(), Vec::new());
    for mut builder in project.builders(progress) {
        packages.extend(compare(&mut builder, &pins)?);
        if used_by.is_some() {
            builder.sources().adopt(&latest_of(&pins));
            updated_builders.push(builder);
        }
    }
    let diffs = packages.iter_mut().filter_map(|package| package.diff.as_mut()).collect();
    let validation = used_by.map(|objects| objects.narrow(diffs, &updated_builders, progress)).transpose()?;
    let vendored = if dry_run { None } else { save(&project.config, &resolver, &pins, progress)? };
    // Vendoring resolves the sources again, and so has the same warnings.
    warnings.retain(|warning| !vendored.as_ref().is_some_and(|vendored| vendored.warnings.contains(warning)));
    Ok(Updated { pins, packages, validation, vendored, warnings })
}

fn load(paths: &ProjectPaths) -> Result<Project, Vec<Diagnostic>> {
    let Some(file) = paths.config_file() else {
        let error = Diagnostic::error(Code::Usage, format!("there is no {FILE_NAME} here or above"));
        return Err(error.help(format!("only its sources are pinned in {LOCK_FILE}; `k8sgen init` writes one")).into());
    };
    Ok(paths.project(read_config(&file)?, Policy::default()))
}

fn fetch_latest(
    resolver: &Resolver,
    remotes: &[&Remote],
    progress: &Progress,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<PinUpdate>, Vec<Diagnostic>> {
    let old_pins = resolver.old_pins(remotes)?;
    let latest = resolver.resolve_latest(remotes, progress, warnings);
    progress.finish();
    let latest: Vec<Resolved> = latest.into_iter().collect::<Option<_>>().ok_or_else(|| warnings.clone())?;

    let mut updates = Vec::new();
    for ((&remote, old), new) in remotes.iter().zip(old_pins).zip(latest) {
        let stand_in = match &old {
            Some(old) if old.key == new.pin.key => None,
            Some(old) if old.digest != new.pin.digest => resolver
                .resolve_former(remote, old, progress)
                .map(|former| Resolved { pin: Pin { key: new.pin.key.clone(), ..former.pin }, files: former.files }),
            // A source without a pin has its latest content on both sides, so that the others can still be compared.
            _ => Some(new.clone()),
        };
        updates.push(PinUpdate {
            remote: remote.clone(),
            old,
            new,
            is_shared: has_pin_of_another(remote, remotes),
            has_new_chart: false,
            stand_in,
        });
    }
    let is_new_chart = |pin: &&PinUpdate| pin.is_shared && pin.old.is_some() && pin.has_new_content();
    let new_charts: Vec<Remote> = updates.iter().filter(is_new_chart).map(|pin| pin.remote.clone()).collect();
    for update in &mut updates {
        update.has_new_chart = new_charts.iter().any(|chart| update.remote.shares_pin_with(chart));
    }
    progress.finish();
    Ok(updates)
}

/// Compares a package at its old pins and at its new ones, unless none of its sources has new content.
fn compare(builder: &mut Builder, pins: &[PinUpdate]) -> Result<Option<PackageUpdate>, Vec<Diagnostic>> {
    let changed = pins.iter().filter(|pin| pin.has_new_content() && has_source(builder.config(), &pin.remote));
    let (moved, unpinned): (Vec<_>, Vec<_>) = changed.partition(|pin| pin.old.is_some());
    if moved.is_empty() && unpinned.is_empty() {
        return Ok(None);
    }

    builder.sources().adopt(&pins.iter().filter_map(|pin| pin.stand_in.clone()).collect::<Vec<_>>());
    let has_past = !moved.is_empty() && !moved.iter().any(|pin| pin.has_lost_its_past());
    let old = if has_past { builder.models(&mut Vec::new()) } else { None };
    builder.sources().adopt(&latest_of(pins));
    let mut errors = Vec::new();
    let new = builder.models(&mut errors).ok_or(errors)?;

    let unknown_past = if !moved.is_empty() && old.is_none() {
        Some(UnknownPast::Unreadable)
    } else if !unpinned.is_empty() {
        Some(UnknownPast::Unpinned(unpinned.iter().map(|pin| pin.new.pin.key.source.clone()).collect()))
    } else {
        None
    };
    let diff = old.map(|old| old.diff(&new, &builder.config().settings.languages));
    let diff = diff.map(|diff| PackageDiff::new(Some(builder.name().into()), diff));
    Ok(Some(PackageUpdate { package: builder.name().into(), diff, unknown_past }))
}

fn latest_of(pins: &[PinUpdate]) -> Vec<Resolved> {
    pins.iter().map(|pin| pin.new.clone()).collect()
}

/// Writes the lock file, and the vendored copies if the project has any.
fn save(
    config: &Config,
    resolver: &Resolver,
    pins: &[PinUpdate],
    progress: &Progress,
) -> Result<Option<Vendored>, Vec<Diagnostic>> {
    let folder = resolver.vendor_folder();
    if !folder.join(MANIFEST).exists() {
        resolver.commit()?;
        return Ok(None);
    }
    resolver.adopt(&latest_of(pins));
    match vendor::write_copies(config, resolver, folder, false, progress) {
        Ok(vendored) => Ok(Some(vendored)),
        Err(errors) => Err(errors.into_iter().map(advise_vendor_command).collect()),
    }
}

/// The usual advice for these errors is `--force`, which `update` does not have.
fn advise_vendor_command(error: Diagnostic) -> Diagnostic {
    match error.code {
        Code::InTheWay => error.help("move it elsewhere, or run `k8sgen vendor --force` to overwrite it"),
        Code::DamagedManifest => {
            error.help("restore the file from version control, or run `k8sgen vendor --force` to write it anew")
        }
        _ => error,
    }
}

/// The sources that `names` choose, in the order of the configuration.
fn choose_sources<'a>(names: &[String], config: &'a Config) -> Result<Vec<&'a Remote>, Diagnostic> {
    let mut sources = pinnable_sources(config);
    if !names.is_empty() {
        let mut chosen = Vec::new();
        for name in names {
            chosen.extend(sources_named(name, config, &sources)?);
        }
        sources.retain(|remote| chosen.iter().any(|own| own == remote || own.shares_pin_with(remote)));
    }
    Ok(sources)
}

/// A name is that of a source, or else that of a package, or else a part of the text of exactly one source.
fn sources_named<'a>(name: &str, config: &Config, all: &[&'a Remote]) -> Result<Vec<&'a Remote>, Diagnostic> {
    let matching = |fits: &dyn Fn(&Remote) -> bool| -> Vec<&'a Remote> {
        all.iter().copied().filter(|remote| fits(remote)).collect()
    };
    let exact = matching(&|remote| remote.name.as_deref() == Some(name) || remote.location.to_string() == name);
    if !exact.is_empty() {
        return Ok(exact);
    }
    let packages: Vec<_> = config.packages.iter().filter(|package| package.name.as_deref() == Some(name)).collect();
    let of_package = matching(&|remote| packages.iter().any(|package| has_source(package, remote)));
    if !of_package.is_empty() {
        return Ok(of_package);
    }
    let partial = matching(&|remote| remote.location.to_string().contains(name) && !has_pin_of_another(remote, all));
    match partial.len() {
        1 => Ok(partial),
        0 => Err(bad_choice(format!("no pinned source is named `{name}`"), all)),
        _ => Err(bad_choice(format!("`{name}` fits several sources"), &partial)),
    }
}

/// Whether this is a typed chart whose pin is written into that of one of the sources.
fn has_pin_of_another(remote: &Remote, sources: &[&Remote]) -> bool {
    remote.is_typed_chart() && sources.iter().any(|source| source.shares_pin_with(remote))
}

fn bad_choice(message: String, candidates: &[&Remote]) -> Diagnostic {
    let error = Diagnostic::error(Code::Usage, message);
    if candidates.is_empty() {
        return error.help("every source is on this machine");
    }
    let titles: Vec<String> = candidates.iter().map(|remote| title(remote)).collect();
    error.help(format!("choose from: {}", titles.join(", ")))
}

fn has_source(package: &PackageConfig, remote: &Remote) -> bool {
    package.all_sources().filter_map(|source| source.remote()).any(|own| own.location == remote.location)
}

/// What people call a source: its `name`, or else its text.
pub fn title(remote: &Remote) -> String {
    remote.name.clone().unwrap_or_else(|| remote.location.to_string())
}
