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

    /// We only ever rename files into place, so a write to one is never ours. Once another hand has been at a path,
    /// nothing there is ours, even if it looks again as we left it.
    pub fn explain(&mut self, hint: &Hint) -> bool {
        let is_ours = !hint.is_write && self.0.get(&hint.path).is_some_and(|&stamp| stamp == Stamp::at(&hint.path));
        if !is_ours {
            self.0.remove(&hint.path);
        }
        is_ours
    }
}
