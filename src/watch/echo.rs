//! Tells the events of our own writes from those of others.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::monitor::Hint;
use crate::build::Report;
use crate::cache;
use crate::stamp::Stamp;

/// How the last build left the files that it set out to change, and their folders.
#[derive(Default)]
pub struct Echoes(FxHashMap<PathBuf, Option<Stamp>>);

impl Echoes {
    /// `paths` are from the output folder.
    pub fn of(report: &Report, paths: &[String]) -> Self {
        let out = cache::canonical(&report.out);
        let mut stamps = FxHashMap::default();
        for path in paths.iter().flat_map(|path| Path::new(path).ancestors()) {
            stamps.entry(out.join(path)).or_insert_with_key(|path| Stamp::at(path));
        }
        // If one of these is gone already, someone else removed it.
        for path in report.outcome.iter().flat_map(|outcome| &outcome.written).map(|path| out.join(path)) {
            if stamps.get(&path) == Some(&None) {
                return Self::default();
            }
        }
        Self(stamps)
    }

    /// After a later build a removed file may be back in its place, and its next removal is news.
    pub fn forget_removals(&mut self) {
        self.0.retain(|_, stamp| stamp.is_some());
    }

    /// We only ever rename files into place, so a write to one is never ours.
    pub fn explain(&self, hint: &Hint) -> bool {
        !hint.is_write && self.0.get(&hint.path).is_some_and(|&stamp| stamp == Stamp::at(&hint.path))
    }
}
