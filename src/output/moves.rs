//! Brings staged files to their places in two steps. The first may fail and be undone, and the second only renames
//! within a folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Stage, folders_above, parent};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::platform;

/// The files and the whole new folders that wait beside their places.
pub struct Moves<'a> {
    folders: BTreeSet<&'a str>,
    /// Those that are in none of the folders.
    pub files: Vec<&'a str>,
}

impl<'a> Moves<'a> {
    /// `paths` are sorted. After a failure, [`discard`] them.
    pub fn approach(out: &Path, stage: &Stage, paths: &[&'a str]) -> Result<Self, Diagnostic> {
        let bring = |path: &str| fs::rename(stage.place(path), temporary(out, path));
        // A folder that will not move, as to another file system, goes file by file.
        let folders: BTreeSet<&str> = new_folders(out, paths)?.into_iter().filter(|each| bring(each).is_ok()).collect();
        let is_alone = |path: &&str| !folders_above(path).any(|folder| folders.contains(folder));
        let files: Vec<&str> = paths.iter().copied().filter(is_alone).collect();
        for path in &files {
            let brought = bring(path).or_else(|_| copy(&stage.place(path), &temporary(out, path)));
            brought.map_err(|error| Diagnostic::io("write", &out.join(path), &error))?;
        }
        Ok(Self { folders, files })
    }

    pub fn finish(&self, out: &Path) -> Result<(), Diagnostic> {
        self.folders.iter().chain(&self.files).try_for_each(|path| put_in_place(&temporary(out, path), &out.join(path)))
    }
}

pub fn put_in_place(source: &Path, target: &Path) -> Result<(), Diagnostic> {
    fs::rename(source, target).map_err(|error| Diagnostic::io("replace", target, &error))
}

/// Removes what waits for these paths, after a failure or a crash.
pub fn discard<'a>(out: &Path, paths: impl Iterator<Item = &'a str>) {
    let places: BTreeSet<&str> = paths.flat_map(|path| folders_above(path).chain([path])).collect();
    for waiting in places.iter().map(|path| temporary(out, path)) {
        let _ = fs::remove_file(&waiting).or_else(|_| fs::remove_dir_all(&waiting));
    }
}

/// The topmost folders that are still to be made. It fails where a file could not be put.
fn new_folders<'a>(out: &Path, paths: &[&'a str]) -> Result<BTreeSet<&'a str>, Diagnostic> {
    let mut folders = BTreeSet::new();
    for path in paths.chunk_by(|left, right| parent(left) == parent(right)).map(|run| run[0]) {
        if folders_above(path).any(|folder| folders.contains(folder)) {
            continue;
        }
        let new = folders_above(path).find(|folder| !out.join(folder).is_dir());
        if let Some(folder) = new.map(|folder| out.join(folder)).filter(|folder| folder.symlink_metadata().is_ok()) {
            return Err(Diagnostic::io("create", &folder, &ErrorKind::AlreadyExists.into()));
        }
        let writable = platform::check_writable(&out.join(parent(new.unwrap_or(path))));
        writable.map_err(|error| Diagnostic::io("write", &out.join(path), &error))?;
        folders.extend(new);
    }
    Ok(folders)
}

/// Never writes through a link that stands at `target`.
fn copy(source: &Path, target: &Path) -> io::Result<()> {
    let mut source = File::open(source)?;
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    let _ = fs::remove_file(target);
    io::copy(&mut source, &mut File::create_new(target)?).map(drop)
}

/// Follows from the path, so that the next build can remove it after a crash.
fn temporary(out: &Path, path: &str) -> PathBuf {
    out.join(parent(path)).join(format!(".k8sgen-{:.16}.tmp", Digest::of_bytes(path.as_bytes()).to_string()))
}
