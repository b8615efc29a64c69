//! The outlines of all inputs, by content. The cache has most in one record and the newest in another, so that an edit
//! does not write them all again.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::Cache;
use crate::digest::Digest;
use crate::schema::Outline;

const SETTLED: &str = "outlines";
const RECENT: &str = "outlines-recent";
pub const RECORDS: [&str; 2] = [SETTLED, RECENT];

/// The records become one again when more than one outline in this many has come or gone.
const CHURN: usize = 8;

type Stored = Vec<(Digest, Arc<Outline>)>;

#[derive(Default)]
pub struct Outlines {
    all: FxHashMap<Digest, Arc<Outline>>,
    recent: FxHashSet<Digest>,
    is_loaded: bool,
    has_grown: bool,
}

/// The documents that no input has any more.
pub enum Gone {
    These(Vec<Digest>),
    /// It is time to look through the whole cache.
    Any,
}

impl Outlines {
    pub fn get(&self, digest: Digest) -> Option<&Arc<Outline>> {
        self.all.get(&digest)
    }

    pub fn insert(&mut self, digest: Digest, outline: Outline) {
        self.all.insert(digest, Arc::new(outline));
        self.recent.insert(digest);
        self.has_grown = true;
    }

    /// Whether anything has asked for outlines or made one. A build with nothing to do does not.
    pub fn are_in_use(&self) -> bool {
        self.is_loaded || self.has_grown
    }

    pub fn load(&mut self, cache: &Cache) {
        if !std::mem::replace(&mut self.is_loaded, true) {
            let [settled, recent] = RECORDS.map(|name| cache.load::<Stored>(name).unwrap_or_default());
            self.recent.extend(recent.iter().map(|&(digest, _)| digest));
            self.all.extend(settled.into_iter().chain(recent));
        }
    }

    /// Forgets all but the `live` ones, and brings the cache up to date.
    pub fn store(&mut self, cache: &Cache, live: &FxHashSet<Digest>) -> Gone {
        self.load(cache);
        let gone: Vec<Digest> =
            self.all.extract_if(|digest, _| !live.contains(digest)).map(|(digest, _)| digest).collect();
        self.recent.retain(|digest| live.contains(digest));
        if !std::mem::take(&mut self.has_grown) && gone.is_empty() {
            return Gone::These(gone);
        }
        if self.recent.len().max(gone.len()) * CHURN <= self.all.len() {
            cache.store(RECENT, &self.recent.iter().map(|digest| (digest, &self.all[digest])).collect::<Vec<_>>());
            return Gone::These(gone);
        }
        self.recent.clear();
        cache.store(SETTLED, &self.all.iter().collect::<Vec<_>>());
        cache.remove(RECENT);
        Gone::Any
    }
}
