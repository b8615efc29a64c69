//! The fourth step of a build: prints the stale units, and compares each file with the disk as soon as it is printed.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::charts::ChartModels;
use super::input_list::INPUT_LIST;
use super::stale::{Root, Stale};
use super::state::{Unit, UnitContents};
use crate::db::{Database, FileDigest, MissingSchema, PrintedFile};
use crate::digest::Digest;
use crate::model::Gvk;
use crate::output::{Change, Expected, Output, Survey};
use crate::plan::ModulePlan;
use crate::progress::Progress;

/// Returns all units of the SDK, and the writes that they call for. The text of each write is staged already.
pub fn render(
    stale: Stale,
    root: Root,
    input_list: Option<String>,
    (db, charts): (&Database, &ChartModels),
    survey: &Survey,
    output: &Output,
    progress: &Progress,
) -> Result<(Vec<Arc<Unit>>, Vec<Change>), MissingSchema> {
    let disk = Disk { files_in_place: &stale.files_in_place, survey, output };
    let (mut units, mut writes) = (Vec::new(), Vec::new());

    let modules =
        db.files(&stale.modules, &|file| disk.in_place(file).is_none(), &|file| disk.compare(file), progress)?;
    for (module, mut files) in stale.modules.iter().zip(modules) {
        sort_by_path(&mut files);
        let contents = contents_of(module, &files);
        units.push(Unit { key: module.key, files: split_off_writes(files, &mut writes), contents });
    }

    // A chart without a model is broken, and the build keeps going.
    for (plan, chart) in stale.charts.iter().filter_map(|plan| Some((plan, charts.get(plan.key)?))) {
        let printed = db.chart_files(&stale.plan.package, chart);
        let mut files: Vec<_> = printed.into_par_iter().map(|file| disk.compare(file)).collect();
        sort_by_path(&mut files);
        let contents = UnitContents::Chart { id: plan.identity.module.clone() };
        units.push(Unit { key: plan.key, files: split_off_writes(files, &mut writes), contents });
    }

    if let Some(parts) = root.parts {
        let printed = db.root_files(&stale.plan.package, &parts);
        let mut files: Vec<_> = printed.into_par_iter().map(|file| disk.compare(file)).collect();
        sort_by_path(&mut files);
        let contents = UnitContents::Root { warnings: root.warnings };
        units.push(Unit { key: root.key, files: split_off_writes(files, &mut writes), contents });
    }

    if let Some(text) = input_list {
        let digest = Digest::of_bytes(text.as_bytes());
        let file = FileDigest { path: INPUT_LIST.into(), digest, once: false, kind: None };
        let files = split_off_writes(vec![disk.compare(PrintedFile { file, text: Some(text) })], &mut writes);
        units.push(Unit { key: digest, files, contents: UnitContents::InputList });
    }
    Ok((stale.kept.into_iter().chain(units.into_iter().map(Arc::new)).collect(), writes))
}

struct Disk<'a> {
    files_in_place: &'a FxHashMap<String, Expected>,
    survey: &'a Survey,
    output: &'a Output,
}

struct ComparedFile {
    expected: Expected,
    kind: Option<Gvk>,
    /// The write that the file calls for, unless it is on disk already.
    write: Option<Change>,
}

impl Disk<'_> {
    /// The record of the file on disk, if an earlier build wrote just this text there.
    fn in_place(&self, file: &FileDigest) -> Option<&Expected> {
        self.files_in_place.get(&file.path).filter(|known| known.digest == file.digest)
    }

    fn compare(&self, PrintedFile { file, text }: PrintedFile) -> ComparedFile {
        if let Some(known) = self.in_place(&file) {
            return ComparedFile { expected: known.clone(), kind: file.kind, write: None };
        }
        let before = self.files_in_place.get(&file.path);
        let mut expected = Expected { path: file.path, digest: file.digest, once: file.once, stamp: None };
        let write = text.and_then(|text| self.output.compare(self.survey, &mut expected, before, text));
        ComparedFile { expected, kind: file.kind, write }
    }
}

/// The survey then opens each folder once, and each later manifest has only to merge the units.
fn sort_by_path(files: &mut [ComparedFile]) {
    files.sort_unstable_by(|left, right| left.expected.path.cmp(&right.expected.path));
}

fn split_off_writes(files: Vec<ComparedFile>, writes: &mut Vec<Change>) -> Vec<Expected> {
    let mut all = Vec::with_capacity(files.len());
    for ComparedFile { expected, write, .. } in files {
        all.push(expected);
        writes.extend(write);
    }
    all
}

fn contents_of(module: &ModulePlan, files: &[ComparedFile]) -> UnitContents {
    let mut positions: FxHashMap<&Gvk, u32> = FxHashMap::default();
    for (position, member) in (0..).zip(&module.members) {
        positions.extend(member.declaration.resources.first().map(|resource| (&resource.gvk, position)));
    }
    UnitContents::Module {
        id: module.summary.id.clone(),
        kinds: positions.keys().map(Digest::of).collect(),
        file_definitions: files.iter().map(|file| positions.get(file.kind.as_ref()?).copied()).collect(),
    }
}
