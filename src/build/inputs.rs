//! The first step of a build: the digest of each input. An input whose stamp has not changed is not read.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::documents::DocumentStore;
use super::trust::Trust;
use crate::config::PackageConfig;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::platform;
use crate::progress::Progress;
use crate::schema::Outline;
use crate::source::{self, ChartInput, Content, Scan, Sources};
use crate::stamp::Stamp;

/// The inputs of a package, as one build found them.
pub struct Inputs {
    /// In the order in which they are merged.
    pub files: Vec<InputFile>,
    pub charts: Vec<ChartInput>,
    /// The digest of each pinned source, as the lock file has it.
    pub pins: Vec<String>,
    /// What could not be found or read, and the warnings of the sources.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a whole source could not be read. A build of the rest would take that source for an empty one.
    pub lacks_a_source: bool,
    /// The digest of the names and the sources of the files.
    layout: Digest,
    /// The real path of each file that has one, and the file's position. They are sorted when they are first needed.
    real_paths: Vec<(PathBuf, usize)>,
    are_real_paths_sorted: bool,
}

pub struct InputFile {
    pub record: InputRecord,
    pub content: Content,
    pub is_in_folder: bool,
    /// What later steps have found out about the file, which holds until it is read again.
    pub outline: Option<Arc<Outline>>,
    pub line_of_input_list: Option<String>,
}

impl InputFile {
    fn new(record: InputRecord, content: Content, is_in_folder: bool) -> Self {
        Self { record, content, is_in_folder, outline: None, line_of_input_list: None }
    }
}

/// What is remembered of an input from one build to the next.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputRecord {
    pub id: InputId,
    /// While the file is broken, the digest that it had when it last was not.
    pub last_good: Option<Digest>,
    /// What the file looked like when it had this digest, if that can be trusted.
    pub stamp: Option<Stamp>,
}

impl InputRecord {
    fn new(id: InputId, earlier: Option<&Self>, stamp: Option<Stamp>) -> Self {
        // Planning learns whether the file is broken, and forgets `last_good` if it is not.
        let last_good = earlier.map(|earlier| earlier.last_good.unwrap_or(earlier.id.digest));
        Self { last_good: last_good.filter(|&good| good != id.digest), id, stamp }
    }
}

/// All about an input that can change the result of a build.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InputId {
    pub name: String,
    /// The position of its source among the package's sources, or for a file of a chart what [`chart_source`] gives.
    pub source: usize,
    pub digest: Digest,
}

impl Inputs {
    /// Adds to `documents` each input of the scan that differs from all the `earlier` ones.
    pub fn read(scan: Scan, earlier: &[InputRecord], documents: &DocumentStore, progress: &Progress) -> Self {
        documents.close_all();
        let reader = InputReader::new(earlier, documents);
        progress.start("reading", scan.inputs.len());

        let mut records: Vec<_> = scan.inputs.iter().map(|input| reader.unchanged(input).map(Ok)).collect();
        let mut changed: Vec<_> = records.iter_mut().zip(&scan.inputs).filter(|(record, _)| record.is_none()).collect();
        // The largest go first, so that no core is left alone with one large file at the end.
        changed.sort_by_key(|(_, input)| Reverse(stamp_of(input).map_or(u64::MAX, |stamp| stamp.size)));
        if !changed.is_empty() {
            changed.into_iter().par_bridge().for_each(|(record, input)| {
                *record = Some(reader.read(input));
                progress.advance();
            });
        }

        let mut inputs = Self {
            files: Vec::with_capacity(records.len()),
            charts: scan.charts,
            pins: scan.pins,
            diagnostics: scan.diagnostics,
            lacks_a_source: scan.lacks_a_source,
            layout: Digest::default(),
            real_paths: Vec::new(),
            are_real_paths_sorted: false,
        };
        for (input, record) in scan.inputs.into_iter().zip(records.into_iter().flatten()) {
            match record {
                Ok(record) => {
                    inputs.real_paths.extend(input.real_path.map(|path| (path, inputs.files.len())));
                    inputs.files.push(InputFile::new(record, input.content, input.is_in_folder));
                }
                Err(error) => inputs.diagnostics.push(error),
            }
        }
        let ids = inputs.files.iter().map(|file| (&file.record.id.name, file.record.id.source));
        inputs.layout = Digest::of(&ids.collect::<Vec<_>>());
        inputs
    }

    /// Reads the files that events have named again, and looks at no other. Gives `None` if that takes a scan: when one
    /// of them has come or gone, has hard links or is rendered, and when the last scan had something to report.
    pub fn with_edits(
        mut self,
        trust: &Trust,
        sources: &Sources,
        earlier: &[InputRecord],
        documents: &DocumentStore,
    ) -> Option<Self> {
        let edited: Vec<&Path> = trust.changed_files.as_ref()?.iter().map(PathBuf::as_path).collect();
        if !self.diagnostics.is_empty() || self.lacks_a_source || sources.renders_any_of(&edited) {
            return None;
        }
        let started = SystemTime::now();
        let is_plain = |metadata: &Metadata| metadata.is_file() && !platform::has_other_names(metadata);
        let mut positions = Vec::new();
        for path in edited {
            let stamp = Stamp::of(&path.symlink_metadata().ok().filter(is_plain)?);
            positions.extend(self.positions_of(path)?.into_iter().map(|position| (position, stamp)));
        }
        let read = |&(position, stamp): &(usize, Stamp)| {
            let InputFile { record, content: Content::File { path, .. }, is_in_folder, .. } = &self.files[position]
            else {
                return None;
            };
            let earlier = earlier.get(position).filter(|earlier| earlier.id.name == record.id.name)?;
            let content = Content::File { path: path.clone(), stamp };
            let id = InputId {
                digest: documents.add(&content, |digest| digest == earlier.id.digest).ok()?,
                ..record.id.clone()
            };
            let record = InputRecord::new(id, Some(earlier), stamp.trusted_at(started));
            Some((position, InputFile::new(record, content, *is_in_folder)))
        };
        for (position, file) in positions.par_iter().map(read).collect::<Option<Vec<_>>>()? {
            self.files[position] = file;
        }
        Some(self)
    }

    /// Links can make one file several inputs. Gives `None` if it is none.
    fn positions_of(&mut self, real_path: &Path) -> Option<Vec<usize>> {
        if !std::mem::replace(&mut self.are_real_paths_sorted, true) {
            self.real_paths.sort_by(|(left, _), (right, _)| left.as_os_str().cmp(right.as_os_str()));
        }
        let first = self.real_paths.partition_point(|(path, _)| path.as_os_str() < real_path.as_os_str());
        let equal = self.real_paths[first..].iter().take_while(|(path, _)| path == real_path);
        Some(equal.map(|&(_, position)| position).collect::<Vec<_>>()).filter(|positions| !positions.is_empty())
    }

    /// The digest of all that a build's result depends on. There is none if the scan itself had something to report.
    pub fn build_key(&self, config: &PackageConfig) -> Option<Digest> {
        let digests: Vec<Digest> = self.files.iter().map(|file| file.record.id.digest).collect();
        let charts: Vec<_> = self.charts.iter().map(|chart| &chart.digests).collect();
        self.diagnostics.is_empty().then(|| Digest::of(&(config, self.layout, digests, charts)))
    }

    /// Call this when no input is broken.
    pub fn forget_last_good(&mut self) {
        self.files.iter_mut().for_each(|file| file.record.last_good = None);
    }

    /// Records with which the next attempt reads every input again, since one was not as its stamp said.
    pub fn into_unstamped_records(self) -> Vec<InputRecord> {
        self.files.into_iter().map(|file| InputRecord { stamp: None, ..file.record }).collect()
    }

    pub fn records(&self) -> Vec<InputRecord> {
        let mut records: Vec<_> = self.files.iter().map(|file| file.record.clone()).collect();
        for (position, chart) in self.charts.iter().enumerate() {
            let ids = chart.digests.clone().into_iter().map(|(name, digest)| InputId {
                name,
                source: chart_source(position),
                digest,
            });
            records.extend(ids.map(|id| InputRecord { id, last_good: None, stamp: None }));
        }
        records
    }
}

/// What stands for a chart in [`InputId::source`]. Charts count from the end, so that no source has the same number.
pub fn chart_source(position: usize) -> usize {
    usize::MAX - position
}

struct InputReader<'a> {
    started: SystemTime,
    earlier: FxHashMap<&'a str, &'a InputRecord>,
    /// The documents that earlier builds parsed, and so have left in the cache.
    parsed: FxHashSet<Digest>,
    documents: &'a DocumentStore,
}

impl<'a> InputReader<'a> {
    fn new(earlier: &'a [InputRecord], documents: &'a DocumentStore) -> Self {
        // A file of a chart is no document, though a folder source may hold the same file.
        let earlier = earlier.iter().filter(|record| record.id.source < usize::MAX / 2);
        Self {
            started: SystemTime::now(),
            earlier: earlier.clone().map(|record| (&*record.id.name, record)).collect(),
            parsed: earlier.map(|record| record.id.digest).collect(),
            documents,
        }
    }

    /// The input's record, if its stamp shows that it has not changed.
    fn unchanged(&self, input: &source::Input) -> Option<InputRecord> {
        let earlier = self.earlier.get(&*input.name).filter(|earlier| earlier.stamp.is_some())?;
        let mut record = (earlier.stamp == stamp_of(input)).then(|| InputRecord::clone(earlier))?;
        record.id.source = input.source;
        Some(record)
    }

    fn read(&self, input: &source::Input) -> Result<InputRecord, Diagnostic> {
        let digest = self.documents.add(&input.content, |digest| self.parsed.contains(&digest))?;
        let id = InputId { name: input.name.clone(), source: input.source, digest };
        let stamp = stamp_of(input).and_then(|stamp| stamp.trusted_at(self.started));
        Ok(InputRecord::new(id, self.earlier.get(&*input.name).copied(), stamp))
    }
}

fn stamp_of(input: &source::Input) -> Option<Stamp> {
    match input.content {
        Content::File { stamp, .. } => Some(stamp),
        Content::Memory(_) | Content::Builtin => None,
    }
}

/// The names of the inputs that were edited, added or removed, sorted.
pub fn changed_names(before: &[InputRecord], after: &[InputRecord]) -> Vec<String> {
    // Most builds leave each input in its place, and only the others need a search.
    let is_in = |others: &[InputRecord], position: usize, record: &InputRecord| {
        others.get(position).is_some_and(|other| other.id == record.id)
    };
    let [before, after] = [(before, after), (after, before)].map(|(records, others)| {
        let moved = records.iter().enumerate().filter(|&(position, record)| !is_in(others, position, record));
        moved.map(|(_, record)| (&record.id.name, record.id.digest)).collect::<FxHashSet<_>>()
    });
    let names: BTreeSet<&String> = before.symmetric_difference(&after).map(|&(name, _)| name).collect();
    names.into_iter().cloned().collect()
}
