//! Decides what each remote source stands for: the files that are at hand for its pin, or else what a fetch gives.

mod downloads;
mod fetch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use self::downloads::Downloads;
use self::fetch::{CachedDownload, Fetch, Fetched};
use super::cluster::{Reflector, WatchCache};
use super::filter::VENDOR_FOLDER;
use super::helm::missing_value;
use super::lockfile::{self, LOCK_FILE, Pin, PinKey, Pins};
use super::mutex::lock;
use super::pins::{LockContent, ProjectLock};
use super::remote::{Resolved, can_pin, cannot_read, pin_key};
use super::store::{LastFetch, Store};
use super::{former, vendor};
use crate::config::Config;
use crate::config::source::{Remote, SourceLocation};
use crate::diagnostic::{Code, Diagnostic};
use crate::progress::Progress;

/// What may be done to reach a source that is not on this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub locked: bool,
    pub offline: bool,
    /// Whether what is cached may be used, but nothing added to it.
    pub read_only_cache: bool,
}

pub struct Resolver {
    lock_file: Arc<ProjectLock>,
    policy: Policy,
    /// Each public method holds this mutex from its start to its end.
    state: Mutex<ResolverState>,
}

/// What a resolver remembers from one resolution to the next.
struct ResolverState {
    downloads: Downloads,
    /// What `update` has fetched. These win over the lock file.
    adopted: BTreeMap<PinKey, Resolved>,
    /// The clusters that a watcher follows. These win over the lock file too.
    followed: BTreeMap<PinKey, Weak<WatchCache>>,
    /// Fetches that stand in for a pin, until the lock file has one or a sync asks for what the source has now.
    provisional_pins: Pins,
    /// The keys of the pinned sources in the last resolution.
    last_keys: Vec<PinKey>,
    /// What the last resolution adds to the lock file, until that is committed.
    uncommitted: Option<Vec<Pin>>,
}

/// Where the files of one source come from.
enum Lookup<'a> {
    Found(Resolved),
    MustFetch(Box<Fetch<'a>>),
}

impl Resolver {
    pub fn new(config: &Config, cache_root: Option<&Path>, policy: Policy) -> Self {
        Self::sharing(Arc::new(ProjectLock::new(config.file.clone())), cache_root, policy)
    }

    /// A resolver that shares the lock file with those of the other packages.
    pub(super) fn sharing(lock_file: Arc<ProjectLock>, cache_root: Option<&Path>, policy: Policy) -> Self {
        let state = ResolverState {
            downloads: Downloads::new(Store::new(cache_root, policy.read_only_cache), lock_file.folder()),
            adopted: BTreeMap::new(),
            followed: BTreeMap::new(),
            provisional_pins: Pins::new(),
            last_keys: Vec::new(),
            uncommitted: None,
        };
        Self { lock_file, policy, state: Mutex::new(state) }
    }

    pub fn vendor_folder(&self) -> PathBuf {
        self.lock_file.folder().join(VENDOR_FOLDER)
    }

    /// For each source, its pin in the lock file, or else the one that it had with another version or other options.
    pub fn old_pins(&self, remotes: &[&Remote]) -> Result<Vec<Option<Pin>>, Diagnostic> {
        let content = self.lock_file.read()?;
        let old_pin = |remote: &&Remote| self.lock_file.present_or_former(&content, &pin_key(remote).ok()?);
        Ok(remotes.iter().map(old_pin).collect())
    }

    /// The files of a pin that the source had with another version or other options, if they can still be had.
    pub fn resolve_former(&self, remote: &Remote, pin: &Pin, progress: &Progress) -> Option<Resolved> {
        let state = &mut *lock(&self.state);
        let remote = &former::remote_of(remote, pin)?;
        if let Some(found) = self.find_files(state, remote, pin.clone()) {
            return Some(found);
        }
        // Options are pinned only as a digest, so a fetch with the former ones is not possible.
        let key = pin_key(remote).ok().filter(|key| *key == pin.key)?;
        let fetch = state.plan_fetch(remote, key, Some(pin.clone()));
        state.fetch_the_rest(&[remote], vec![Ok(fetch)], progress, &mut Vec::new()).pop()?
    }

    /// Resolves each source as it is pinned. For one that fails, there is `None` and an error in `diagnostics`.
    pub fn resolve(
        &self,
        remotes: &[&Remote],
        progress: &Progress,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Option<Resolved>> {
        let state = &mut *lock(&self.state);
        state.uncommitted = None;
        let content = match self.read_lock_file() {
            Ok(content) => content,
            Err(error) => {
                diagnostics.push(error);
                return vec![None; remotes.len()];
            }
        };
        let lookups = remotes.iter().map(|remote| self.look_up(state, remote, &content.pins, diagnostics)).collect();
        let resolved = state.fetch_the_rest(remotes, lookups, progress, diagnostics);

        let pinnable = remotes.iter().zip(&resolved).filter(|(remote, _)| can_pin(remote));
        let used: Vec<&Pin> = pinnable.filter_map(|(_, resolved)| Some(&resolved.as_ref()?.pin)).collect();
        let keys: Vec<PinKey> = used.iter().map(|pin| pin.key.clone()).collect();
        if !state.last_keys.is_empty() && state.last_keys != keys {
            self.lock_file.forget();
        }
        state.last_keys = keys;
        let is_new = |pin: &&Pin| content.pins.get(&pin.key) != Some(*pin);
        state.uncommitted = Some(used.into_iter().filter(is_new).cloned().collect());
        resolved
    }

    /// Like [`Self::resolve`], but asks each source what it has now.
    pub fn resolve_latest(
        &self,
        remotes: &[&Remote],
        progress: &Progress,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Option<Resolved>> {
        let state = &mut *lock(&self.state);
        let lookups = remotes.iter().map(|remote| Ok(state.plan_fetch(remote, pin_key(remote)?, None))).collect();
        let resolved = state.fetch_the_rest(remotes, lookups, progress, diagnostics);
        state.uncommitted = Some(resolved.iter().flatten().map(|resolved| resolved.pin.clone()).collect());
        resolved
    }

    /// Brings the lock file in line with the last resolution, in one step.
    pub fn commit(&self) -> Result<(), Diagnostic> {
        let state = &mut *lock(&self.state);
        let (Some(new_pins), Some(path)) = (state.uncommitted.take(), self.lock_file.path()) else { return Ok(()) };
        lockfile::remove_leftover(&path);
        if !new_pins.is_empty() || !state.last_keys.is_empty() {
            state.downloads.add_lock_file(&path);
        }
        if !self.policy.locked {
            self.lock_file.write(new_pins)?;
            state.provisional_pins.clear();
        }
        Ok(())
    }

    /// Makes the next resolutions use these, whatever the lock file says.
    pub fn adopt(&self, resolved: &[Resolved]) {
        lock(&self.state).adopted = resolved.iter().map(|each| (each.pin.key.clone(), each.clone())).collect();
    }

    pub(super) fn expire_fetches(&self) {
        lock(&self.state).provisional_pins.clear();
    }

    /// Starts to follow a source, if it is a cluster whose pin may move.
    pub(super) fn follow(&self, remote: &Remote, wake: &Arc<dyn Fn() + Send + Sync>) -> Option<Reflector> {
        let SourceLocation::Cluster(cluster) = &remote.location else { return None };
        if self.policy.locked || self.policy.offline {
            return None;
        }
        let key = pin_key(remote).ok()?;
        let reflector = Reflector::start(cluster, wake.clone());
        lock(&self.state).followed.insert(key, Arc::downgrade(&reflector.cache));
        Some(reflector)
    }

    fn read_lock_file(&self) -> Result<Arc<LockContent>, Diagnostic> {
        let content = self.lock_file.read()?;
        if self.policy.locked {
            self.lock_file.refuse_removed_sources(&content)?;
        }
        Ok(content)
    }

    fn look_up<'a>(
        &self,
        state: &mut ResolverState,
        remote: &'a Remote,
        pins: &Pins,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Lookup<'a>, Diagnostic> {
        let key = pin_key(remote)?;
        let pin = pins.get(&key);
        if let Some(adopted) = state.adopted.get(&key) {
            return Ok(Lookup::Found(adopted.clone()));
        }
        if let Some(watch_cache) = state.followed.get(&key).and_then(Weak::upgrade) {
            return self.read_followed_cluster(state, remote, key, &watch_cache, pin, warnings).map(Lookup::Found);
        }
        let is_local = !can_pin(remote);
        // If only a chart's values have changed, the pin of its old values still gives the version. So does the pin of
        // a source to the same chart among `charts`, and the other way round.
        let same_source = pins.range(key.without_options()..).next().filter(|(other, _)| other.source == key.source);
        let same_source = same_source.map(|(_, pin)| pin);
        let lender = same_source.filter(|_| key.is_of_typed_chart());
        if pin.is_none() && lender.is_none() && self.policy.locked && !is_local {
            return Err(self.missing_pin());
        }
        let wanted = match pin {
            Some(pin) => {
                state.provisional_pins.remove(&key);
                Some(pin.clone())
            }
            None if let Some(lender) = lender => {
                let earlier = state.provisional_pins.get(&key).cloned();
                let earlier = earlier.or_else(|| Some(state.downloads.last_fetch(&key)?.pin));
                earlier.filter(|earlier| earlier.version == lender.version)
            }
            None => self.earlier_fetch(state, &key, is_local),
        };
        if let Some(found) = wanted.and_then(|pin| self.find_files(state, remote, pin)) {
            return Ok(Lookup::Found(found));
        }
        if self.policy.offline && !is_local {
            let message = "it is neither cached nor vendored, and `--offline` forbids a fetch";
            let help = "build once without `--offline`, or commit what `k8sgen vendor` writes";
            return Err(Diagnostic::error(Code::Offline, message).help(help));
        }
        Ok(state.plan_fetch(remote, key, pin.or(same_source).cloned()))
    }

    /// An earlier fetch that a source without a pin may use again. A local source always may, since its key covers it.
    fn earlier_fetch(&self, state: &ResolverState, key: &PinKey, is_local: bool) -> Option<Pin> {
        let in_this_process =
            if is_local { state.downloads.pin_in_memory(key) } else { state.provisional_pins.get(key).cloned() };
        if in_this_process.is_none() && (is_local || self.policy.offline) {
            return Some(state.downloads.last_fetch(key)?.pin);
        }
        in_this_process
    }

    /// The files of a pin, if they are in memory, in the cache or vendored.
    fn find_files(&self, state: &mut ResolverState, remote: &Remote, pin: Pin) -> Option<Resolved> {
        if let Some(found) = state.downloads.find(&pin) {
            return Some(found);
        }
        // Only a project with a lock file has vendored copies.
        self.lock_file.path()?;
        let snapshot = vendor::read(&self.vendor_folder(), remote, &pin.key)?;
        (snapshot.digest() == pin.digest).then(|| state.downloads.add(pin, &snapshot))
    }

    /// A followed cluster gives what it holds now. While it is out of reach, it gives its last known schemas.
    fn read_followed_cluster(
        &self,
        state: &mut ResolverState,
        remote: &Remote,
        key: PinKey,
        watch_cache: &WatchCache,
        pin: Option<&Pin>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Resolved, Diagnostic> {
        let cluster = watch_cache.state();
        // The pin is then the newer of the two, if another package is still in touch and has moved it.
        let pin = pin.filter(|_| cluster.failure.is_some());
        let resolved = pin.and_then(|pin| self.find_files(state, remote, pin.clone())).or_else(|| {
            let snapshot = cluster.snapshot?;
            Some(state.downloads.add(Pin::new(key, snapshot.digest()), &snapshot))
        });
        let Some(resolved) = resolved else {
            let silence = || Diagnostic::error(Code::FetchFailed, "the cluster gave no answer");
            return Err(cluster.failure.unwrap_or_else(silence));
        };
        if let Some(failure) = cluster.failure {
            let source = &remote.location;
            let message = format!("cannot follow {source}, so its last known schemas stand: {}", failure.message);
            let warning = Diagnostic::warning(Code::FetchFailed, message).in_file(source);
            warnings.push(warning.help(failure.help.clone().unwrap_or_default()));
        }
        Ok(resolved)
    }

    fn missing_pin(&self) -> Diagnostic {
        let help = match self.lock_file.path() {
            Some(_) => "build once without `--locked`, and commit the lock file",
            None => "only the sources of a k8sgen.toml are pinned: name it there, or drop `--locked`",
        };
        Diagnostic::error(Code::Locked, format!("{LOCK_FILE} has no pin for it, and `--locked` forbids one")).help(help)
    }
}

impl ResolverState {
    fn plan_fetch<'a>(&self, remote: &'a Remote, key: PinKey, pin: Option<Pin>) -> Lookup<'a> {
        let cached = self.downloads.last_fetch(&key).and_then(|LastFetch { pin, etag }| {
            Some(CachedDownload { etag: etag?, resolved: self.downloads.find(&pin)? })
        });
        Lookup::MustFetch(Box::new(Fetch { remote, key, pin, cached }))
    }

    /// Fetches the sources that `lookups`, which has an entry for each, did not find.
    fn fetch_the_rest(
        &mut self,
        remotes: &[&Remote],
        lookups: Vec<Result<Lookup, Diagnostic>>,
        progress: &Progress,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Option<Resolved>> {
        let mut fetches = BTreeMap::new();
        for lookup in &lookups {
            if let Ok(Lookup::MustFetch(fetch)) = lookup {
                fetches.entry(&fetch.key).or_insert(&**fetch);
            }
        }
        let mut fetched = BTreeMap::new();
        for (key, result) in fetch::run_all(&fetches.into_values().collect::<Vec<_>>(), progress) {
            fetched.insert(key, result.map(|result| self.remember(result)));
        }

        let mut all = Vec::new();
        for (remote, lookup) in remotes.iter().zip(lookups) {
            let result = match lookup {
                Ok(Lookup::Found(resolved)) => Ok(resolved),
                Ok(Lookup::MustFetch(fetch)) => fetched[&fetch.key].clone().inspect(|resolved| {
                    if can_pin(remote) {
                        self.provisional_pins.insert(fetch.key, resolved.pin.clone());
                    }
                }),
                Err(error) => Err(error),
            };
            if let Ok(Resolved { pin: Pin { key, missing_value: Some(demand), .. }, .. }) = &result {
                diagnostics.push(missing_value::warning(&key.source, demand));
            }
            all.push(result.map_err(|cause| diagnostics.push(cannot_read(remote, &cause))).ok());
        }
        all
    }

    fn remember(&mut self, fetched: Fetched) -> Resolved {
        match fetched {
            Fetched::New { pin, snapshot, etag } => {
                let resolved = self.downloads.add(pin.clone(), &snapshot);
                self.downloads.set_last_fetch(&LastFetch { pin, etag });
                resolved
            }
            Fetched::Unchanged(resolved) => resolved,
        }
    }
}
