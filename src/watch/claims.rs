//! Which output folders are being watched, and with which settings. Two watchers with different settings would
//! overwrite each other's SDK for ever, so the second one is refused.
//!
//! A watcher lists its outputs in a file in the user's runtime folder, which does not depend on `HOME`, and locks a
//! second file beside it. The system frees that lock however the watcher ends, so a list without one means nothing.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::config::source::SourceLocation;
use crate::config::{Config, PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::paths::canonical;
use crate::platform;

/// How long another watcher is given to notice an edit of a configuration that both read.
const LONGEST_RELOAD: Duration = Duration::from_secs(2);

/// The list has a file of its own, since Windows lets nobody else read a locked one.
const LIST_EXTENSION: &str = "json";
const LOCK_EXTENSION: &str = "lock";

/// A warning for each package whose output another process watches with other settings.
pub fn conflicting_watchers(config: &Config) -> Vec<Diagnostic> {
    warnings(config, |ours, theirs| ours != theirs)
}

/// A warning for each package whose output another process watches, whatever its settings.
pub fn running_watchers(config: &Config) -> Vec<Diagnostic> {
    warnings(config, |_, _| true)
}

/// The claims of this process.
#[derive(Default)]
pub struct OutputClaims {
    /// The project whose daemon this process is, if it is one. Messages in other processes name it.
    pub daemon_project: Option<PathBuf>,
    outputs: Outputs,
    lock: Option<NamedTempFile>,
}

/// The digest of the settings for each output folder, by the digest of that folder.
type Outputs = BTreeMap<String, String>;

/// What a watcher tells other processes.
#[derive(Serialize, Deserialize)]
struct ClaimList {
    pid: u32,
    daemon_project: Option<String>,
    outputs: Outputs,
}

impl OutputClaims {
    /// Claims the outputs of these packages, and gives up all others. It fails if one is watched with other settings.
    pub fn replace(&mut self, config: &Config) -> Result<(), Vec<Diagnostic>> {
        let wanted: Outputs = config.packages.iter().map(|package| claim_of(package, config)).collect();
        if wanted == self.outputs && self.is_published() {
            return Ok(());
        }
        let count = self.outputs.len();
        self.outputs.retain(|output, settings| wanted.get(output) == Some(settings));
        if self.outputs.len() < count {
            let _ = lock_runtime_folder().and_then(|(folder, _turn)| self.publish(&folder));
            wait_for_other_readers(config);
        }

        // A machine without a usable runtime folder loses this check, which is no reason to stop building.
        let Ok((folder, _turn)) = lock_runtime_folder() else { return Ok(()) };
        remove_abandoned_claims(&folder);
        let conflicts = conflicting_watchers(config);
        if !conflicts.is_empty() {
            return Err(conflicts.into_iter().map(Diagnostic::denied).collect());
        }
        self.outputs = wanted;
        let _ = self.publish(&folder);
        Ok(())
    }

    /// A cleaner of temporary files may have removed the files of a watcher that has run for weeks.
    fn is_published(&self) -> bool {
        let exists = |lock: &Path| lock.exists() && lock.with_extension(LIST_EXTENSION).exists();
        self.lock.as_ref().is_some_and(|lock| exists(lock.path()))
    }

    fn publish(&mut self, folder: &Path) -> io::Result<()> {
        let lock = match self.lock.take().filter(|lock| lock.path().exists()) {
            Some(lock) => lock,
            None => {
                let lock = tempfile::Builder::new()
                    .prefix("watcher-")
                    .suffix(&format!(".{LOCK_EXTENSION}"))
                    .tempfile_in(folder)?;
                lock.as_file().lock()?;
                lock
            }
        };
        let path = self.lock.insert(lock).path().with_extension(LIST_EXTENSION);
        let daemon_project = self.daemon_project.as_ref().map(|project| project.display().to_string());
        let list = ClaimList { pid: std::process::id(), daemon_project, outputs: self.outputs.clone() };
        let draft = NamedTempFile::new_in(folder)?;
        fs::write(&draft, serde_json::to_vec(&list)?)?;
        draft.persist(path)?;
        Ok(())
    }

    pub fn release(&mut self) {
        self.outputs.clear();
        if let Some(lock) = self.lock.take() {
            let _ = fs::remove_file(lock.path().with_extension(LIST_EXTENSION));
        }
    }
}

/// The digests of a package's output folder and of its settings, which are the same from any working folder.
fn claim_of(package: &PackageConfig, config: &Config) -> (String, String) {
    let package = with_real_paths(package);
    // The pins beside the configuration decide what a remote source gives.
    let has_remotes = package.all_sources().any(|source| source.remote().is_some());
    let pins_folder = config.file.as_deref().filter(|_| has_remotes).map(|file| canonical(&file.with_file_name("")));
    // Another build of k8sgen may generate other code from the same settings.
    let program = env!("K8SGEN_FINGERPRINT");
    let output = Digest::of_bytes(package.out.as_os_str().as_encoded_bytes());
    (output.to_string(), Digest::of(&(program, &package, pins_folder)).to_string())
}

fn with_real_paths(package: &PackageConfig) -> PackageConfig {
    let mut package = package.clone();
    let mut paths = vec![&mut package.out];
    for source in package.sources.iter_mut().chain(&mut package.charts) {
        match source {
            Source::Path(path) => paths.push(path),
            Source::Remote(remote) => match &mut remote.location {
                SourceLocation::Git(repository) => paths.push(&mut repository.base),
                SourceLocation::Helm(chart) => paths.extend(chart.values_files.iter_mut().chain([&mut chart.base])),
                SourceLocation::Kustomize(kustomization) => paths.push(&mut kustomization.folder),
                SourceLocation::Url { .. } | SourceLocation::Release { .. } | SourceLocation::Cluster(_) => {}
            },
            Source::Builtin | Source::Stdin => {}
        }
    }
    paths.into_iter().for_each(|path| *path = canonical(path));
    package
}

/// After an edit of the configuration, another watcher of the same file still claims the old settings for a moment.
fn wait_for_other_readers(config: &Config) {
    let deadline = Instant::now() + LONGEST_RELOAD;
    while !conflicting_watchers(config).is_empty() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Makes watchers take turns, so that of two that start at once exactly one is refused.
fn lock_runtime_folder() -> io::Result<(PathBuf, File)> {
    let folder = platform::create_runtime_folder()?;
    let lock = File::create(folder.join("turn"))?;
    lock.lock()?;
    Ok((folder, lock))
}

fn remove_abandoned_claims(folder: &Path) {
    for lock in locks_in(folder).filter(|lock| !is_locked(lock)) {
        let _ = fs::remove_file(lock.with_extension(LIST_EXTENSION));
        let _ = fs::remove_file(lock);
    }
}

fn locks_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == LOCK_EXTENSION))
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn lists_of_other_watchers() -> Vec<ClaimList> {
    let Some(folder) = platform::runtime_folder() else { return Vec::new() };
    let read = |lock: PathBuf| serde_json::from_slice(&fs::read(lock.with_extension(LIST_EXTENSION)).ok()?).ok();
    let lists = locks_in(&folder).filter(|lock| is_locked(lock)).filter_map(read);
    lists.filter(|list: &ClaimList| list.pid != std::process::id()).collect()
}

/// `undoes` is given our settings and another watcher's for the same output.
fn warnings(config: &Config, undoes: fn(&str, &str) -> bool) -> Vec<Diagnostic> {
    let (others, mut warnings) = (lists_of_other_watchers(), Vec::new());
    if others.is_empty() {
        return warnings;
    }
    for package in &config.packages {
        let (output, ours) = claim_of(package, config);
        let is_in_the_way = |other: &&ClaimList| other.outputs.get(&output).is_some_and(|theirs| undoes(&ours, theirs));
        warnings.extend(others.iter().filter(is_in_the_way).map(|other| warning(&package.out, other)));
    }
    warnings
}

fn warning(out: &Path, ClaimList { pid, daemon_project, .. }: &ClaimList) -> Diagnostic {
    let (watcher, remedy) = match daemon_project {
        None => ("`k8sgen watch`", "end that process".into()),
        Some(project) => ("a daemon", format!("run `k8sgen daemon stop` in {project}")),
    };
    let message = format!("{watcher} (pid {pid}) keeps its own SDK in {}, and would undo this at once", out.display());
    Diagnostic::warning(Code::SharedOutput, message).help(format!("{remedy}, or use another `--out`"))
}
