//! Tells which files that a manifest lists, and the SDK no longer has, must stay all the same.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::Folder;
use super::manifest::Manifest;
use super::paths::{MANIFEST, file_name, folders_above, is_git_folder, join, parent};

pub struct Ownership<'a> {
    folder: &'a Folder,
    wanted: &'a FxHashSet<&'a str>,
    /// The folders of the wanted files, by the real folder that each leads to.
    wanted_folders: FxHashMap<PathBuf, Vec<&'a str>>,
    /// The manifest of each subfolder that has been looked at, if it has one.
    inner_manifests: FxHashMap<&'a str, Option<Manifest>>,
}

impl<'a> Ownership<'a> {
    pub fn new(folder: &'a Folder, wanted: &'a FxHashSet<&'a str>) -> Self {
        let mut wanted_folders: FxHashMap<PathBuf, Vec<&str>> = FxHashMap::default();
        for path in wanted.iter().map(|&path| parent(path)).collect::<FxHashSet<_>>() {
            if let Ok(real) = folder.resolve(path) {
                wanted_folders.entry(real).or_default().push(path);
            }
        }
        Self { folder, wanted, wanted_folders, inner_manifests: FxHashMap::default() }
    }

    /// Whether the file now belongs to this SDK under another path, or to another package whose `out` lies inside.
    pub fn is_still_needed(&mut self, path: &'a str) -> bool {
        self.is_wanted_through_a_link(path) || folders_above(path).any(|above| self.is_listed_in(above, path))
    }

    fn is_wanted_through_a_link(&self, path: &str) -> bool {
        let real = self.folder.resolve(parent(path)).ok();
        let mut spellings = real.and_then(|real| self.wanted_folders.get(&real)).into_iter().flatten();
        spellings.any(|folder| self.wanted.contains(&*join(folder, file_name(path))))
    }

    fn is_listed_in(&mut self, subfolder: &'a str, path: &str) -> bool {
        let manifest = self.inner_manifests.entry(subfolder).or_insert_with(|| {
            let inner = self.folder.subfolder(subfolder).ok().filter(|inner| inner.has(MANIFEST))?;
            Manifest::read_in(&inner, None).ok()
        });
        manifest.as_ref().is_some_and(|manifest| manifest.digests(&path[subfolder.len() + 1..]).next().is_some())
    }

    /// A manifest may not name `.git`, which lies inside when `out` is a project's root. A link must not get around
    /// that, even if the rest of the path does not exist.
    pub fn leads_into_git(&self, path: &str) -> bool {
        let mut real_folders = folders_above(path).map_while(|above| self.folder.resolve(above).ok());
        real_folders.any(|real| real.iter().any(|name| is_git_folder(&name.to_string_lossy())))
    }
}
