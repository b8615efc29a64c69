//! The outlines of all documents, by the digest of the document.
//!
//! The cache has most of them in one record and the newest in another, so that an edit does not write them all again.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{Cache, Record};
use crate::digest::Digest;
use crate::schema::{Entry, Outline};

/// The two records become one again when more than one outline in this many has come or gone.
const COMPACTION_RATIO: usize = 8;

#[derive(Default)]
pub struct Outlines {
    all: FxHashMap<Digest, Arc<Outline>>,
    /// The documents that the record of all outlines lacks.
    recent: FxHashSet<Digest>,
    is_loaded: bool,
    has_unsaved: bool,
}

impl Outlines {
    pub fn get(&self, document: Digest) -> Option<&Arc<Outline>> {
        self.all.get(&document)
    }

    /// The documents under whose digests the cache has the schemas of this one: itself, or its pieces.
    pub fn holders_of_schemas(&self, document: Digest) -> Vec<Digest> {
        let pieces = self.get(document).map(|outline| &outline.pieces[..]).filter(|pieces| !pieces.is_empty());
        let has_schemas = |each: &Digest| self.get(*each).is_some_and(|outline| !outline.entries.is_empty());
        pieces.unwrap_or(&[document]).iter().copied().filter(has_schemas).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.all.values().flat_map(|outline| &outline.entries)
    }

    pub fn insert(&mut self, document: Digest, outline: Outline) {
        self.all.insert(document, Arc::new(outline));
        self.recent.insert(document);
        self.has_unsaved = true;
    }

    /// Whether anything has asked for outlines or made one. A build with nothing to do does neither.
    pub fn are_in_use(&self) -> bool {
        self.is_loaded || self.has_unsaved
    }

    /// Adds the outlines of the cache. Only the first call reads it.
    pub fn load(&mut self, cache: &Cache) {
        if std::mem::replace(&mut self.is_loaded, true) {
            return;
        }
        let load = |record| cache.load::<Vec<(Digest, Arc<Outline>)>>(record).unwrap_or_default();
        let (older, recent) = (load(Record::Outlines), load(Record::RecentOutlines));
        self.recent.extend(recent.iter().map(|&(document, _)| document));
        self.all.extend(older.into_iter().chain(recent));
    }

    /// Forgets all documents but the `live` ones and their pieces, and brings the cache up to date. Returns whether
    /// any was forgotten.
    pub fn retain(&mut self, cache: &Cache, mut live: FxHashSet<Digest>) -> bool {
        self.load(cache);
        let bundles = live.iter().filter_map(|document| self.all.get(document));
        live.extend(bundles.flat_map(|outline| outline.pieces.iter().copied()).collect::<Vec<_>>());
        let gone: Vec<_> = self.all.extract_if(|document, _| !live.contains(document)).collect();
        self.recent.retain(|document| live.contains(document));
        if !std::mem::take(&mut self.has_unsaved) && gone.is_empty() {
            return false;
        }

        if self.recent.len().max(gone.len()) * COMPACTION_RATIO <= self.all.len() {
            let recent: Vec<_> = self.recent.iter().map(|document| (document, &self.all[document])).collect();
            cache.store(Record::RecentOutlines, &recent);
            gone.iter().for_each(|&(document, _)| cache.remove(Record::Schemas(document)));
        } else {
            self.recent.clear();
            cache.store(Record::Outlines, &self.all.iter().collect::<Vec<_>>());
            cache.remove(Record::RecentOutlines);
            cache.retain_schemas(&live);
        }
        !gone.is_empty()
    }
}
