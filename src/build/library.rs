//! The parsed inputs of a package, by content. Each comes from memory, from the cache, or last from its file.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Interrupted;
use super::outlines::{Gone, Outlines, RECORDS};
use crate::cache::Cache;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::progress::Progress;
use crate::schema::{Document, Outline, Schema, builtin};
use crate::source::{self, Content, Input, Scan};
use crate::stamp::Stamp;

/// What is known of an input file.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub digest: Digest,
    /// While the file is broken, the digest that it had when it last was not.
    pub last_good: Option<Digest>,
    stamp: Option<Stamp>,
}

pub struct Library {
    /// Whether [`Self::shed_schemas`] is to do nothing.
    pub keeps_schemas: bool,
    cache: Arc<Cache>,
    progress: Arc<Progress>,
    outlines: Outlines,
    schemas: FxHashMap<Digest, Vec<Arc<Schema>>>,
    parse_count: AtomicUsize,
}

impl Library {
    pub fn new(cache: Arc<Cache>, progress: Arc<Progress>) -> Self {
        let (outlines, schemas, parse_count) = Default::default();
        Self { keeps_schemas: false, cache, progress, outlines, schemas, parse_count }
    }

    /// Replaces `records` by those of the scan, one for each input that it returns, and parses what is new.
    pub fn refresh(
        &mut self,
        started: SystemTime,
        scan: Scan,
        records: &mut Vec<Record>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Input> {
        diagnostics.extend(scan.diagnostics);
        let known: FxHashMap<&str, &Record> = records.iter().map(|record| (&*record.name, record)).collect();
        let digests: FxHashSet<Digest> = records.iter().map(|record| record.digest).collect();
        let is_known = |digest| digests.contains(&digest) || self.outlines.get(digest).is_some();

        let look = |input: &Input| -> Result<(Record, Option<Document>), Diagnostic> {
            let before = known.get(&*input.name).copied();
            let stamp = stamp_of(input);
            if let Some(before) = before.filter(|before| stamp.is_some() && before.stamp == stamp) {
                return Ok((before.clone(), None));
            }
            let (digest, document) = self.read(input, |digest| !is_known(digest))?;
            let last_good =
                before.map(|before| before.last_good.unwrap_or(before.digest)).filter(|&good| good != digest);
            Ok((
                Record {
                    name: input.name.clone(),
                    digest,
                    last_good,
                    stamp: stamp.and_then(|stamp| stamp.settled_by(started)),
                },
                document,
            ))
        };
        self.progress.start("reading", scan.inputs.len());
        let is_unchanged = |input: &Input| {
            known.get(&*input.name).is_some_and(|record| record.stamp.is_some() && record.stamp == stamp_of(input))
        };
        let looked = largest_first(&scan.inputs, is_unchanged, |input| (look(input), self.progress.advance()).0);

        let mut inputs = Vec::with_capacity(looked.len());
        records.clear();
        for (input, result) in scan.inputs.into_iter().zip(looked) {
            match result {
                Ok((record, document)) => {
                    self.shelve(record.digest, document);
                    inputs.push(input);
                    records.push(record);
                }
                Err(error) => diagnostics.push(error),
            }
        }
        inputs
    }

    /// The digest of an input, and its document if that is `wanted`.
    fn read(&self, input: &Input, wanted: impl Fn(Digest) -> bool) -> Result<(Digest, Option<Document>), Diagnostic> {
        let file;
        let (digest, bytes) = match &input.content {
            Content::File { path, .. } => {
                file = source::read(path)?;
                (Digest::of_bytes(&file), Some(&file[..]))
            }
            Content::Memory(blob) => (blob.digest(), Some(&blob.bytes[..])),
            Content::Builtin => (Digest::of("kubernetes:builtin"), None),
        };
        if !wanted(digest) {
            return Ok((digest, None));
        }
        self.parse_count.fetch_add(1, Relaxed);
        let document = bytes.map_or_else(builtin::document, Document::parse);
        self.cache.store(&digest.to_string(), &document.schemas);
        Ok((digest, Some(document)))
    }

    fn shelve(&mut self, digest: Digest, document: Option<Document>) {
        if let Some(Document { outline, schemas }) = document {
            self.outlines.insert(digest, outline);
            self.schemas.insert(digest, schemas);
        }
    }

    /// One for each input.
    pub fn outlines(&mut self, inputs: &[Input], records: &mut [Record]) -> Result<Vec<Arc<Outline>>, Interrupted> {
        self.outlines.load(&self.cache);
        let missing: Vec<usize> =
            (0..inputs.len()).filter(|&each| self.outlines.get(records[each].digest).is_none()).collect();
        self.parse_again(&missing, inputs, records)?;
        Ok(records.iter().filter_map(|record| self.outlines.get(record.digest).cloned()).collect())
    }

    /// Makes [`Self::schema`] work for the inputs at these positions.
    pub fn load_schemas(
        &mut self,
        positions: &[usize],
        inputs: &[Input],
        records: &mut [Record],
    ) -> Result<(), Interrupted> {
        self.load_cached(positions.iter().map(|&each| records[each].digest).collect());
        let missing = positions.iter().copied().filter(|&each| !self.schemas.contains_key(&records[each].digest));
        self.parse_again(&missing.collect::<Vec<_>>(), inputs, records)
    }

    fn load_cached(&mut self, mut digests: Vec<Digest>) {
        digests.retain(|digest| !self.schemas.contains_key(digest));
        let load = |&digest: &Digest| Some((digest, self.cache.load(&digest.to_string())?));
        let loaded: Vec<_> = digests.par_iter().filter_map(load).collect();
        self.schemas.extend(loaded);
    }

    /// The outline of a document that no file has any more, if its schemas are still at hand.
    pub fn recall(&mut self, digest: Digest) -> Option<Arc<Outline>> {
        self.load_cached(vec![digest]);
        self.outlines.get(digest).filter(|_| self.schemas.contains_key(&digest)).cloned()
    }

    fn parse_again(
        &mut self,
        positions: &[usize],
        inputs: &[Input],
        records: &mut [Record],
    ) -> Result<(), Interrupted> {
        let documents: Vec<_> =
            positions.par_iter().with_max_len(1).map(|&each| self.read(&inputs[each], |_| true).ok()).collect();
        let mut result = Ok(());
        for (&position, read) in positions.iter().zip(documents) {
            if read.as_ref().is_none_or(|(digest, _)| *digest != records[position].digest) {
                (records[position].stamp, result) = (None, Err(Interrupted));
            }
            if let Some((digest, document)) = read {
                self.shelve(digest, document);
            }
        }
        result
    }

    pub fn schema(&self, document: Digest, entry: usize) -> Arc<Schema> {
        self.schemas[&document][entry].clone()
    }

    /// Leaves the schemas of CRDs to the cache. Those of a spec stay, since an edit of any other spec merges them anew.
    pub fn shed_schemas(&mut self) {
        let has_a_spec = |outline: &Arc<Outline>| outline.entries.iter().any(|entry| entry.crd.is_none());
        if self.cache.is_on_disk() && !self.keeps_schemas {
            self.schemas.retain(|&digest, _| self.outlines.get(digest).is_some_and(has_a_spec));
        }
    }

    /// Forgets the documents that `records` do not name, and all of the cache but them and the records `others`.
    pub fn keep_only(&mut self, records: &[Record], others: &[&str]) {
        if !self.outlines.are_in_use() {
            return;
        }
        let live: FxHashSet<Digest> =
            records.iter().flat_map(|record| record.last_good.into_iter().chain([record.digest])).collect();
        self.schemas.retain(|digest, _| live.contains(digest));
        match self.outlines.store(&self.cache, &live) {
            Gone::These(digests) => digests.iter().for_each(|digest| self.cache.remove(&digest.to_string())),
            Gone::Any => self.cache.retain(|name| {
                RECORDS.contains(&name)
                    || others.contains(&name)
                    || name.parse().is_ok_and(|digest| live.contains(&digest))
            }),
        }
    }

    pub fn take_parse_count(&self) -> usize {
        self.parse_count.swap(0, Relaxed)
    }
}

fn stamp_of(input: &Input) -> Option<Stamp> {
    match input.content {
        Content::File { stamp, .. } => Some(stamp),
        Content::Memory(_) | Content::Builtin => None,
    }
}

/// Maps in parallel, so that no core is left with one large file at the end. What `is_quick` is done on the spot.
fn largest_first<T: Send>(
    inputs: &[Input],
    is_quick: impl Fn(&Input) -> bool,
    work: impl Fn(&Input) -> T + Sync,
) -> Vec<T> {
    let (quick, mut slow): (Vec<usize>, Vec<usize>) = (0..inputs.len()).partition(|&each| is_quick(&inputs[each]));
    slow.sort_by_key(|&each| std::cmp::Reverse(stamp_of(&inputs[each]).map_or(u64::MAX, |stamp| stamp.size)));
    let mut results: Vec<(usize, T)> = slow.into_iter().par_bridge().map(|each| (each, work(&inputs[each]))).collect();
    results.extend(quick.into_iter().map(|each| (each, work(&inputs[each]))));
    results.sort_by_key(|&(each, _)| each);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The inputs that were edited, added or removed, sorted.
pub fn changed_names(before: &[Record], after: &[Record]) -> Vec<String> {
    let [before, after] = [before, after]
        .map(|records| records.iter().map(|record| (&record.name, record.digest)).collect::<FxHashSet<_>>());
    let names: std::collections::BTreeSet<&String> =
        before.symmetric_difference(&after).map(|&(name, _)| name).collect();
    names.into_iter().cloned().collect()
}
