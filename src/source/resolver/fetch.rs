//! Fetches remote sources side by side, and holds each to its pin.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;

use crate::config::source::{Remote, SourceLocation};
use crate::diagnostic::{Code, Diagnostic};
use crate::progress::Progress;
use crate::source::helm::Rendering;
use crate::source::http::{self, Request};
use crate::source::lockfile::{LOCK_FILE, Pin, PinKey};
use crate::source::mutex::lock;
use crate::source::remote::{Resolved, pin_key};
use crate::source::snapshot::Snapshot;
use crate::source::{cluster, git, helm, kustomize};

/// Fetches wait for servers and not for cores, so they have this many threads of their own.
const MOST_AT_ONCE: usize = 8;

pub struct Fetch<'a> {
    pub remote: &'a Remote,
    pub key: PinKey,
    /// The pin whose commit or version is fetched. If it has the same key, the files must also have its digest.
    pub pin: Option<Pin>,
    pub cached: Option<CachedDownload>,
}

/// What a URL gave before, which the server need not send again.
pub struct CachedDownload {
    pub etag: String,
    pub resolved: Resolved,
}

pub enum Fetched {
    New { pin: Pin, snapshot: Snapshot, etag: Option<String> },
    Unchanged(Resolved),
}

impl Fetched {
    fn pin(&self) -> &Pin {
        let (Self::New { pin, .. } | Self::Unchanged(Resolved { pin, .. })) = self;
        pin
    }
}

type Results = BTreeMap<PinKey, Result<Fetched, Diagnostic>>;

/// Runs the fetches, of which no two have the same key.
pub fn run_all<'a>(fetches: &[&Fetch<'a>], progress: &Progress) -> Results {
    // A typed chart waits for the source of the same chart and takes its version, since a range may move meanwhile.
    let leader = |fetch: &Fetch| {
        let must_wait = fetch.pin.is_none() && fetch.key.is_of_typed_chart();
        fetches.iter().find(|other| must_wait && other.remote.shares_pin_with(fetch.remote))
    };
    let (first, followers): (Vec<&Fetch>, Vec<&Fetch>) = fetches.iter().partition(|fetch| leader(fetch).is_none());
    let mut results = run_side_by_side(&first, progress);
    let follow = |fetch: &&Fetch<'a>| {
        let pin = leader(fetch).and_then(|leader| results[&leader.key].as_ref().ok()).map(Fetched::pin).cloned();
        Fetch { remote: fetch.remote, key: fetch.key.clone(), pin, cached: None }
    };
    let followers: Vec<Fetch> = followers.iter().map(follow).collect();
    results.extend(run_side_by_side(&followers.iter().collect::<Vec<_>>(), progress));
    results
}

fn run_side_by_side(fetches: &[&Fetch], progress: &Progress) -> Results {
    if fetches.is_empty() {
        return BTreeMap::new();
    }
    progress.start("fetching", fetches.len());
    let queue = Mutex::new(fetches.iter());
    let results = Mutex::new(BTreeMap::new());
    let next = || lock(&queue).next();
    thread::scope(|scope| {
        for _ in 0..fetches.len().min(MOST_AT_ONCE) {
            scope.spawn(|| {
                while let Some(fetch) = next() {
                    let result = fetch.run();
                    lock(&results).insert(fetch.key.clone(), result);
                    progress.advance();
                }
            });
        }
    });
    std::mem::take(&mut lock(&results))
}

impl Fetch<'_> {
    fn run(&self) -> Result<Fetched, Diagnostic> {
        let fetched = self.ask_source()?;
        // What was rendered from other files must not be kept under this key, where it would be found again later.
        if pin_key(self.remote)? != self.key {
            let error = Diagnostic::error(Code::Interrupted, "its files changed while it was rendered");
            return Err(error.help("try again once they are still"));
        }
        self.check_digest(&fetched.pin().digest)?;
        Ok(fetched)
    }

    fn ask_source(&self) -> Result<Fetched, Diagnostic> {
        match &self.remote.location {
            SourceLocation::Url { url, token_variable } => {
                self.download(&Request::new(url.secret(), token_variable.as_deref())?, None)
            }
            SourceLocation::Release { version, base_url } => {
                self.download(&Request::of_release(version, base_url.as_ref())?, Some(http::release_tag(version)))
            }
            SourceLocation::Git(repository) => {
                let (commit, snapshot) = git::fetch(repository, self.pin.as_ref())?;
                let pin = Pin { commit: Some(commit), ..self.new_pin(&snapshot) };
                Ok(Fetched::New { pin, snapshot, etag: None })
            }
            SourceLocation::Helm(chart) => {
                let version = self.pin.as_ref().and_then(|pin| pin.version.as_deref());
                let Rendering { version, snapshot, missing_value } = helm::fetch(chart, version, self.pinned_digest())?;
                Ok(Fetched::New {
                    pin: Pin { version, missing_value, ..self.new_pin(&snapshot) },
                    snapshot,
                    etag: None,
                })
            }
            SourceLocation::Kustomize(kustomization) => Ok(self.unversioned(kustomize::fetch(kustomization)?)),
            SourceLocation::Cluster(cluster) => Ok(self.unversioned(cluster::fetch(cluster)?)),
        }
    }

    fn download(&self, request: &Request, version: Option<String>) -> Result<Fetched, Diagnostic> {
        let etag = self.cached.as_ref().map(|cached| &*cached.etag);
        match (request.send(etag)?, &self.cached) {
            (Some(download), _) => {
                let pin = Pin { version, ..self.new_pin(&download.snapshot) };
                Ok(Fetched::New { pin, snapshot: download.snapshot, etag: download.etag })
            }
            (None, Some(cached)) => Ok(Fetched::Unchanged(cached.resolved.clone())),
            (None, None) => Err(Diagnostic::error(Code::FetchFailed, "the server sent nothing").help("try again")),
        }
    }

    fn unversioned(&self, snapshot: Snapshot) -> Fetched {
        Fetched::New { pin: self.new_pin(&snapshot), snapshot, etag: None }
    }

    fn new_pin(&self, snapshot: &Snapshot) -> Pin {
        Pin::new(self.key.clone(), snapshot.digest())
    }

    fn pinned_digest(&self) -> Option<&str> {
        Some(&self.pin.as_ref().filter(|pin| pin.key == self.key)?.digest)
    }

    fn check_digest(&self, found: &str) -> Result<(), Diagnostic> {
        let Some(pinned) = self.pinned_digest().filter(|pinned| *pinned != found) else { return Ok(()) };
        let name = self.remote.name.as_ref().unwrap_or(&self.key.source);
        let message = format!("its digest is {found:.23}, and {LOCK_FILE} pins {pinned:.23}");
        Err(Diagnostic::error(Code::PinMismatch, message).help(format!(
            "it has changed since it was pinned; if that is as it should be, run `k8sgen update {name}`\n\
             to keep what was pinned, run `k8sgen vendor` where that is still cached, and commit the result"
        )))
    }
}
