//! The inputs that a scan found in each folder source, so that the next scan looks only at the files that have changed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::input::{Content, Input};
use crate::stamp::Stamp;

/// By the position of the source. A source that has none is scanned in full.
#[derive(Default)]
pub struct Listings(pub(super) FxHashMap<usize, Listing>);

pub(super) struct Listing {
    pub inputs: Vec<Input>,
    /// The real path of each input.
    pub real_paths: Vec<OsString>,
    /// The real paths of the folders that the scan entered.
    pub folders: FxHashSet<PathBuf>,
}

impl Listings {
    /// Takes a new look at the files with these real paths. No other file, and no folder or link, may have changed.
    pub fn refresh(&mut self, changed: &FxHashSet<OsString>) {
        self.0.retain(|_, listing| listing.refresh(changed));
    }
}

impl Listing {
    /// Returns false if a file has come or gone.
    fn refresh(&mut self, changed: &FxHashSet<OsString>) -> bool {
        let mut known = FxHashSet::default();
        for (input, real) in self.inputs.iter_mut().zip(&self.real_paths).filter(|(_, real)| changed.contains(*real)) {
            match (fs::symlink_metadata(real), &mut input.content) {
                (Ok(metadata), Content::File { stamp, .. }) if metadata.is_file() => *stamp = Stamp::of(&metadata),
                _ => return false,
            }
            known.insert(real);
        }
        let is_inside = |path: &OsString| Path::new(path).parent().is_some_and(|folder| self.folders.contains(folder));
        changed.iter().all(|path| known.contains(path) || !is_inside(path))
    }
}
