//! The parsed inputs of a package, by content. Each comes from memory, else from the cache, else from its input.

mod read;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::read::Threads;
use super::outlines::Outlines;
use crate::cache::{Cache, Record};
use crate::db::{MissingSchema, SchemaStore};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::schema::{Document, Outline, PackedSchemas, Schema};
use crate::source::Content;

pub struct DocumentStore {
    cache: Arc<Cache>,
    memory: Mutex<Memory>,
    parse_count: AtomicUsize,
}

#[derive(Default)]
struct Memory {
    outlines: Outlines,
    /// By the digest of the schema, and not that of its document.
    schemas: FxHashMap<Digest, StoredSchema>,
    /// The input from which each document of the present build can be parsed again.
    contents: FxHashMap<Digest, Content>,
    retention: Retention,
}

struct StoredSchema {
    schema: Arc<Schema>,
    /// The schemas of a spec are never released, since an edit of any other spec merges them anew.
    is_of_spec: bool,
}

/// What happens to the schemas of CRDs once they are lowered.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Retention {
    /// The schemas are freed, and read from the cache when they are needed again.
    #[default]
    Release,
    /// The schemas stay in memory, so that a broken input can fall back on them even if the cache is gone by then.
    Keep,
}

/// An input is no longer as the build first read it.
pub struct InputChanged;

impl DocumentStore {
    pub fn new(cache: Arc<Cache>) -> Self {
        let store = Self { cache, memory: Mutex::default(), parse_count: AtomicUsize::default() };
        store.set_retention(Retention::Release);
        store
    }

    /// Without a cache on disk, schemas are always kept.
    pub fn set_retention(&self, retention: Retention) {
        self.memory().retention = if self.cache.is_on_disk() { retention } else { Retention::Keep };
    }

    /// Reads an input and returns its digest. It is parsed too, unless its document is in memory or `is_cached`.
    pub fn add(&self, content: &Content, is_cached: impl Fn(Digest) -> bool + Sync) -> Result<Digest, Diagnostic> {
        self.read(content, &|digest| !is_cached(digest) && !self.has_outline(digest), Threads::All)
    }

    fn has_outline(&self, document: Digest) -> bool {
        self.memory().outlines.get(document).is_some()
    }

    /// Keeps a document that has just been parsed.
    fn insert(&self, digest: Digest, Document { outline, schemas }: Document) {
        if !schemas.is_empty() {
            self.cache.store(Record::Schemas(digest), &PackedSchemas::of(&schemas));
        }
        let mut memory = self.memory();
        memory.insert_schemas(&outline, schemas);
        memory.outlines.insert(digest, outline);
    }

    /// Adds these to the documents of the present build, and returns the outline of each.
    pub fn open(&self, documents: &[(Digest, &Content)]) -> Result<Vec<Arc<Outline>>, InputChanged> {
        let mut memory = self.memory();
        memory.contents.extend(documents.iter().map(|&(digest, content)| (digest, content.clone())));
        memory.outlines.load(&self.cache);
        let lost: FxHashSet<Digest> = documents
            .iter()
            .map(|&(digest, _)| digest)
            .filter(|&digest| memory.outlines.get(digest).is_none())
            .collect();
        drop(memory);

        self.parse_again(&lost);
        let memory = self.memory();
        documents.iter().map(|&(digest, _)| memory.outlines.get(digest).cloned().ok_or(InputChanged)).collect()
    }

    /// Forgets the inputs of the documents, which a scan is about to find anew.
    pub fn close_all(&self) {
        self.memory().contents.clear();
    }

    /// The outline of a document that no input has any more, if its schemas can still be had.
    pub fn open_former(&self, digest: Digest) -> Option<Arc<Outline>> {
        let outline = self.memory().outlines.get(digest)?.clone();
        let is_in_memory = outline.entries.iter().all(|entry| self.memory().schemas.contains_key(&entry.digest));
        let holders = || self.memory().outlines.holders_of_schemas(digest);
        (is_in_memory || holders().into_iter().all(|holder| self.load_from_cache(holder))).then_some(outline)
    }

    /// The documents and pieces of the present build that hold those of these schemas which are not in memory.
    fn documents_to_load(&self, schemas: &[Digest]) -> Vec<Digest> {
        let memory = self.memory();
        let mut missing: FxHashSet<&Digest> =
            schemas.iter().filter(|each| !memory.schemas.contains_key(each)).collect();
        let mut documents = Vec::new();
        for document in memory.contents.keys().flat_map(|&input| memory.outlines.holders_of_schemas(input)) {
            let before = missing.len();
            if before == 0 {
                break;
            }
            for entry in memory.outlines.get(document).into_iter().flat_map(|outline| &outline.entries) {
                missing.remove(&entry.digest);
            }
            if missing.len() < before {
                documents.push(document);
            }
        }
        documents
    }

    /// Returns whether the cache had the document's schemas.
    fn load_from_cache(&self, document: Digest) -> bool {
        let Some(schemas) = self.cache.load(Record::Schemas(document)).and_then(PackedSchemas::unpack) else {
            return false;
        };
        let mut memory = self.memory();
        let Some(outline) = memory.outlines.get(document).cloned() else { return false };
        memory.insert_schemas(&outline, schemas);
        true
    }

    /// Reads each input once that has one of these documents or pieces. If it has changed or gone meanwhile, they stay
    /// missing, and whoever needs them reports that.
    fn parse_again(&self, lost: &FxHashSet<Digest>) {
        let read = |content: &Content| _ = self.read(content, &|digest| lost.contains(&digest), Threads::All);
        self.inputs_with(lost).par_iter().with_max_len(1).for_each(read);
    }

    fn inputs_with(&self, lost: &FxHashSet<Digest>) -> Vec<Content> {
        if lost.is_empty() {
            return Vec::new();
        }
        let memory = self.memory();
        let has_lost = |input: Digest| {
            lost.contains(&input) || memory.outlines.holders_of_schemas(input).iter().any(|each| lost.contains(each))
        };
        let inputs = memory.contents.iter().filter(|&(&input, _)| has_lost(input));
        inputs.map(|(_, content)| content.clone()).collect()
    }

    /// Releases the schemas that were loaded beside those that the build needed.
    pub fn release_all(&self) {
        let mut memory = self.memory();
        if memory.retention == Retention::Release {
            memory.schemas.retain(|_, stored| stored.is_of_spec);
        }
    }

    /// Forgets all documents but the `live` ones, in memory and in the cache.
    pub fn retain(&self, live: impl Iterator<Item = Digest>) {
        let Memory { outlines, schemas, contents, .. } = &mut *self.memory();
        if !outlines.are_in_use() {
            return;
        }
        let live: FxHashSet<Digest> = live.collect();
        contents.retain(|document, _| live.contains(document));
        if outlines.retain(&self.cache, live) && !schemas.is_empty() {
            let live_schemas: FxHashSet<Digest> = outlines.entries().map(|entry| entry.digest).collect();
            schemas.retain(|digest, _| live_schemas.contains(digest));
        }
    }

    /// How many inputs were parsed since the last call.
    pub fn take_parse_count(&self) -> usize {
        self.parse_count.swap(0, Relaxed)
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SchemaStore for DocumentStore {
    fn schema(&self, digest: Digest) -> Result<Arc<Schema>, MissingSchema> {
        let in_memory = || self.memory().schemas.get(&digest).map(|stored| stored.schema.clone());
        if let Some(schema) = in_memory() {
            return Ok(schema);
        }
        let lost = self.documents_to_load(&[digest]).into_iter().filter(|&document| !self.load_from_cache(document));
        let lost: FxHashSet<Digest> = lost.collect();
        for content in self.inputs_with(&lost) {
            let _ = self.read(&content, &|digest| lost.contains(&digest), Threads::One);
        }
        in_memory().ok_or(MissingSchema)
    }

    fn prefetch(&self, digests: &[Digest]) {
        let documents = self.documents_to_load(digests).into_par_iter().with_max_len(1);
        self.parse_again(&documents.filter(|&document| !self.load_from_cache(document)).collect());
    }

    fn release(&self, digests: &[Digest]) {
        for digest in digests {
            let mut memory = self.memory();
            let may_release = memory.retention == Retention::Release
                && memory.schemas.get(digest).is_some_and(|stored| !stored.is_of_spec);
            let released = may_release.then(|| memory.schemas.remove(digest));
            // Freeing a large schema takes a while, so other threads must not wait for it.
            drop(memory);
            drop(released);
        }
    }
}

impl Memory {
    fn insert_schemas(&mut self, outline: &Outline, schemas: Vec<Arc<Schema>>) {
        for (entry, schema) in outline.entries.iter().zip(schemas) {
            let stored = self.schemas.entry(entry.digest).or_insert(StoredSchema { schema, is_of_spec: false });
            stored.is_of_spec |= entry.crd.is_none();
        }
    }
}
