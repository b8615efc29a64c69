//! Keeps `k8sgen.lock` in step with the configuration and with what was resolved.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use super::lockfile::{self, LOCK_FILE, Pin, PinKey, Pins};
use super::mutex::lock;
use super::remote::{can_pin, pin_key};
use super::{file, former};
use crate::config::{Config, PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::schema;
use crate::stamp::Stamp;

/// The lock file of a project. All packages share this value, so that the file is read once and not once for each.
pub struct ProjectLock {
    /// A project without a configuration file has no lock file.
    config_file: Option<PathBuf>,
    last_read: Mutex<Option<Arc<LockContent>>>,
}

#[derive(Default)]
pub struct LockContent {
    pub pins: Pins,
    /// The stamps of the lock file and of the configuration, unless a file was too young to be known by its stamp.
    stamps: Option<[Stamp; 2]>,
    unused: OnceLock<UnusedPins>,
}

/// The pins that belong to no source.
#[derive(Default)]
struct UnusedPins {
    /// The pins to drop.
    keys: Vec<PinKey>,
    /// Other pins that no source has now, but that one without a pin may have had.
    former: Vec<Pin>,
    /// A source among them that the configuration does not name at all, not even with other options.
    removed_source: Option<String>,
}

impl ProjectLock {
    pub fn new(config_file: Option<PathBuf>) -> Self {
        Self { config_file, last_read: Mutex::default() }
    }

    /// Where the lock file is or would be.
    pub fn path(&self) -> Option<PathBuf> {
        Some(self.config_file.as_ref()?.with_file_name(LOCK_FILE))
    }

    /// The folder of the configuration, or else the working folder.
    pub fn folder(&self) -> &Path {
        self.config_file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// What the lock file holds now. It is parsed again only if it or the configuration has changed.
    pub fn read(&self) -> Result<Arc<LockContent>, Diagnostic> {
        let (Some(config_file), Some(path)) = (&self.config_file, self.path()) else { return Ok(Arc::default()) };
        let mut last_read = lock(&self.last_read);
        let now = SystemTime::now();
        let stamp = |path: &Path| Stamp::of(&fs::metadata(path).ok()?).trusted_at(now);
        let stamps = stamp(&path).and_then(|of_lock| Some([of_lock, stamp(config_file)?]));
        if let Some(content) = last_read.as_ref().filter(|content| stamps.is_some() && content.stamps == stamps) {
            return Ok(content.clone());
        }
        let content = LockContent { pins: lockfile::read(&path)?, stamps, unused: OnceLock::new() };
        Ok(last_read.insert(Arc::new(content)).clone())
    }

    /// Makes the next [`Self::read`] start afresh. A change of a chart's values can leave a pin unused.
    pub fn forget(&self) {
        *lock(&self.last_read) = None;
    }

    /// Fails if the lock file pins a source that is no longer configured, as `--locked` must.
    pub fn refuse_removed_sources(&self, content: &LockContent) -> Result<(), Diagnostic> {
        let Some(source) = &self.unused_in(content).removed_source else { return Ok(()) };
        let error = Diagnostic::error(Code::Locked, format!("{LOCK_FILE} pins {source}, which is no source any more"));
        Err(error.in_file(LOCK_FILE).help("build once without `--locked`, and commit it"))
    }

    /// The pin of this key, or else the one that its source had before the configuration changed.
    pub fn present_or_former(&self, content: &LockContent, key: &PinKey) -> Option<Pin> {
        content.pins.get(key).or_else(|| former::find_pin(key, &self.unused_in(content).former)).cloned()
    }

    /// Adds or moves these pins, and drops those that belong to no source.
    pub fn write(&self, new_pins: Vec<Pin>) -> Result<(), Diagnostic> {
        let Some(path) = self.path() else { return Ok(()) };
        if new_pins.is_empty() && self.unused_in(&*self.read()?).keys.is_empty() {
            return Ok(());
        }
        lockfile::edit(&path, |pins| {
            pins.extend(new_pins.into_iter().map(|pin| (pin.key.clone(), pin)));
            for key in self.find_unused(pins).keys {
                pins.remove(&key);
            }
        })
    }

    fn unused_in<'a>(&self, content: &'a LockContent) -> &'a UnusedPins {
        content.unused.get_or_init(|| self.find_unused(&content.pins))
    }

    fn find_unused(&self, pins: &Pins) -> UnusedPins {
        if pins.is_empty() {
            return UnusedPins::default();
        }
        let Some(config) = self.whole_config() else { return UnusedPins::default() };
        let remotes = config.packages.iter().flat_map(PackageConfig::all_sources).filter_map(Source::remote);
        let mut used_keys = BTreeSet::new();
        let mut unpinned_series = BTreeSet::new();
        for remote in remotes.filter(|remote| can_pin(remote)) {
            match pin_key(remote) {
                Ok(key) if pins.contains_key(&key) => used_keys.insert(key),
                _ => unpinned_series.insert(former::series(&remote.location.to_string())),
            };
        }
        // A former pin stays until its source has a new one. It gives a chart its version, and `update` its report.
        let unused = pins.values().filter(|pin| !used_keys.contains(&pin.key)).cloned();
        let (former, dropped): (Vec<Pin>, Vec<Pin>) =
            unused.partition(|pin| unpinned_series.contains(&former::series(&pin.key.source)));
        let keys: Vec<PinKey> = dropped.into_iter().map(|pin| pin.key).collect();
        let used_sources: BTreeSet<&String> = used_keys.iter().map(|key| &key.source).collect();
        let removed_source = keys.iter().map(|key| &key.source).find(|source| !used_sources.contains(source)).cloned();
        UnusedPins { keys, former, removed_source }
    }

    /// Reads the configuration again, since `--name` leaves only one package in the one that is being built.
    fn whole_config(&self) -> Option<Config> {
        let path = self.config_file.as_ref()?;
        let bytes = file::read(path).ok()?;
        Config::from_toml(&schema::decode(&bytes).ok()?, path, crate::lang::all()).ok()
    }
}
