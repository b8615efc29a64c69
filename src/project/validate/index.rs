//! Which kinds each input of a package defines. The cache keeps this, so that a run reads only the files that it needs.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Record};
use crate::config::PackageConfig;
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::model::Gvk;
use crate::plan::KindFilter;
use crate::progress::Progress;
use crate::schema::exact::ExactDocument;
use crate::schema::{Document, Outline, builtin};
use crate::source::{self, ChartInput, Content, Input, Sources};
use crate::stamp::Stamp;

pub struct PackageIndex {
    /// In the order in which they win.
    pub inputs: Vec<IndexedInput>,
    pub charts: Vec<ChartInput>,
    pub cache: Cache,
}

pub struct IndexedInput {
    pub input: Input,
    record: InputRecord,
}

#[derive(Serialize, Deserialize)]
struct InputRecord {
    name: String,
    /// What the file looked like when it had this digest, if that can be trusted.
    stamp: Option<Stamp>,
    digest: Digest,
    summary: Arc<Summary>,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    kinds: Vec<DefinedKind>,
    /// The outline without its entries, if it has errors.
    faults: Option<Outline>,
}

#[derive(Serialize, Deserialize)]
pub struct DefinedKind {
    pub gvk: Gvk,
    pub origin: Origin,
    pub is_served: bool,
    pub digest: Digest,
}

/// What defines a kind. The greater wins, as in a build.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    Spec,
    DerivedCrd,
    Crd,
}

impl PackageIndex {
    /// Adds to `diagnostics` what a build would report of the sources, but for the warnings about schemas.
    pub fn read(
        package: &PackageConfig,
        sources: &Sources,
        cache_root: Option<&Path>,
        progress: &Progress,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let started = SystemTime::now();
        let cache = Cache::new(cache_root, &package.out);
        let load = || cache.load::<Vec<InputRecord>>(Record::Kinds).unwrap_or_default();
        let (scan, earlier) = rayon::join(|| sources.scan(progress), load);
        diagnostics.extend(scan.diagnostics);

        let by_name: FxHashMap<&str, &InputRecord> = earlier.iter().map(|record| (&*record.name, record)).collect();
        let records: Vec<_> = scan
            .inputs
            .par_iter()
            .map(|input| InputRecord::of(input, by_name.get(&*input.name).copied(), started))
            .collect();
        let mut inputs = Vec::new();
        for (input, record) in scan.inputs.into_iter().zip(records) {
            match record {
                Ok(record) => inputs.push(IndexedInput { input, record }),
                Err(error) => diagnostics.push(error),
            }
        }
        let index = Self { inputs, charts: scan.charts, cache };
        index.store(&earlier);
        index.report_faults(package, diagnostics);
        index
    }

    fn store(&self, earlier: &[InputRecord]) {
        let records: Vec<&InputRecord> = self.inputs.iter().map(|indexed| &indexed.record).collect();
        if records.iter().map(|record| record.state()).eq(earlier.iter().map(InputRecord::state)) {
            return;
        }
        self.cache.store(Record::Kinds, &records);
        let live: FxHashSet<Digest> = records.iter().map(|record| record.digest).collect();
        for gone in earlier.iter().filter(|record| !live.contains(&record.digest)) {
            self.cache.remove(Record::ExactSchemas(gone.digest));
        }
    }

    fn report_faults(&self, package: &PackageConfig, diagnostics: &mut Vec<Diagnostic>) {
        let filter = KindFilter::new(&package.selection);
        for indexed @ IndexedInput { input, record } in &self.inputs {
            let Some(outline) = &record.summary.faults else { continue };
            let has_crds = indexed.kinds().iter().any(|kind| kind.origin == Origin::Crd);
            let is_tolerant = package.sources.get(input.source).is_some_and(|source| source.tolerates_derived_faults());
            if input.is_in_folder && outline.is_unrelated || outline.has_derived && !has_crds && is_tolerant {
                continue;
            }
            let errors =
                outline.diagnostics_without(|gvk| filter.leaves_out(gvk)).into_iter().filter(|each| each.is_error());
            diagnostics.extend(errors.map(|error| error.clone().in_file(&input.name)));
        }
        if diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let fruitful: FxHashSet<usize> = self
            .inputs
            .iter()
            .filter(|indexed| !indexed.kinds().is_empty())
            .map(|indexed| indexed.input.source)
            .collect();
        for (_, source) in package.sources.iter().enumerate().filter(|(position, _)| !fruitful.contains(position)) {
            let warning = Diagnostic::warning(Code::NoSchema, format!("the source {source} defines no kind"));
            diagnostics.push(warning.help("name a CRD, an OpenAPI spec, or a folder of them"));
        }
    }

    pub fn exact_schemas(&self, indexed: &IndexedInput) -> Result<ExactDocument, Diagnostic> {
        let record = Record::ExactSchemas(indexed.record.digest);
        if let Some(document) = self.cache.load(record) {
            return Ok(document);
        }
        let Some(bytes) = bytes_of(&indexed.input.content)? else { return Ok(ExactDocument::builtin()) };
        if Digest::of_bytes(&bytes) != indexed.record.digest {
            let error = Diagnostic::error(Code::Interrupted, "this file changed while it was read");
            return Err(error
                .in_file(&indexed.input.name)
                .help("try again once it is still; a pipe can be named as `-`"));
        }
        let document = ExactDocument::parse(&bytes);
        self.cache.store(record, &document);
        Ok(document)
    }
}

impl IndexedInput {
    pub fn kinds(&self) -> &[DefinedKind] {
        &self.record.summary.kinds
    }
}

impl InputRecord {
    fn of(input: &Input, earlier: Option<&Self>, now: SystemTime) -> Result<Self, Diagnostic> {
        let (stamp, known_digest) = match &input.content {
            &Content::File { stamp, .. } => (
                stamp.trusted_at(now),
                earlier.filter(|record| record.stamp == Some(stamp)).map(|record| record.digest),
            ),
            Content::Memory(blob) => (None, Some(blob.digest())),
            Content::Builtin => (None, Some(Digest::of("kubernetes:builtin"))),
        };
        let record = |digest, summary| Ok(Self { name: input.name.clone(), stamp, digest, summary });
        if let Some(earlier) = earlier.filter(|earlier| Some(earlier.digest) == known_digest) {
            return record(earlier.digest, earlier.summary.clone());
        }
        let bytes = bytes_of(&input.content)?;
        let digest = bytes.as_deref().map(Digest::of_bytes).or(known_digest).unwrap_or_default();
        match earlier.filter(|earlier| earlier.digest == digest) {
            Some(earlier) => record(digest, earlier.summary.clone()),
            None => {
                record(digest, Arc::new(Summary::of(bytes.as_deref().map_or_else(builtin::document, Document::parse))))
            }
        }
    }

    fn state(&self) -> (&str, Option<Stamp>, Digest) {
        (&self.name, self.stamp, self.digest)
    }
}

impl Summary {
    fn of(Document { mut outline, .. }: Document) -> Self {
        let kinds = std::mem::take(&mut outline.entries).into_iter().filter_map(|entry| {
            let (origin, is_served) = match entry.crd {
                Some(crd) if crd.is_list => return None,
                Some(crd) => (if crd.is_derived { Origin::DerivedCrd } else { Origin::Crd }, crd.served),
                None => (Origin::Spec, true),
            };
            Some(DefinedKind { gvk: entry.gvk?, origin, is_served, digest: entry.essence })
        });
        let kinds = kinds.collect();
        Self { kinds, faults: outline.diagnostics.iter().any(Diagnostic::is_error).then_some(outline) }
    }
}

/// The built-in API has no bytes of its own.
pub fn bytes_of(content: &Content) -> Result<Option<Cow<'_, [u8]>>, Diagnostic> {
    Ok(match content {
        Content::File { path, .. } => Some(source::read(path)?.into()),
        Content::Memory(blob) => Some(blob.bytes[..].into()),
        Content::Builtin => None,
    })
}
