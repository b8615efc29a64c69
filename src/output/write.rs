//! Carries out changes, so that a failure changes nothing and a crash leaves no torn file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Change, Changes, LOCK, Lock, MANIFEST, Reason, Stage, manifest};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::platform;

/// What tools leave in folders unasked. It is nobody's work, and must not keep a removed module importable.
const LITTER: [&str; 3] = ["__pycache__", ".DS_Store", "Thumbs.db"];

/// Records the intent, moves the staged files into place, and records the result. That is the manifest on the
/// stage.
pub fn apply(out: &Path, lock: &Lock, changes: &Changes) -> Result<(), Diagnostic> {
    let stage = lock.stage();
    let writes: Vec<(&str, Digest)> =
        changes.files.iter().filter_map(|file| Some((&*file.path, file.content.as_ref()?.digest))).collect();
    let new_folders = check_folders(out, writes.iter().map(|&(path, _)| path))?;
    check_files(out, changes)?;
    stage.check()?;

    let earlier_intents = lock.intents();
    let recorded = earlier_intents.rfind('\n').map_or(0, |end| end + 1);
    let interrupted = || earlier_intents[..recorded].lines().filter_map(|line| Some(line.split_once(' ')?.1));
    for path in interrupted() {
        let _ = fs::remove_file(temporary(out, path));
    }
    let mut intents = String::new();
    manifest::write_lines(&mut intents, &writes);
    lock.record(recorded, &intents).inspect_err(|_| _ = lock.record(recorded, ""))?;

    // Removals first, for a file system on which an old and a new name differ only in case.
    let removals = changes.files.iter().filter(|file| file.content.is_none());
    removals.clone().try_for_each(|file| remove(out, file))?;
    // A folder that will not move, as to another file system, goes file by file.
    let has_moved = |folder: &&str| fs::rename(stage.place(folder), out.join(folder)).is_ok();
    let moved: BTreeSet<&str> = new_folders.into_iter().filter(has_moved).collect();
    let is_single = |path: &&str| !folders_above(path).any(|folder| moved.contains(folder));
    let singles: Vec<&str> = writes.iter().map(|&(path, _)| path).filter(is_single).collect();
    singles.iter().try_for_each(|path| put_in_place(out, stage, path))?;

    forget_bytecode(out, singles.into_iter().chain(removals.clone().map(|file| &*file.path)).chain(interrupted()));
    prune(out, removals.map(|file| &*file.path).chain(changes.forgotten.iter().map(String::as_str)));
    put_in_place(out, stage, MANIFEST)?;
    stage.strike();
    lock.record(0, "")
}

/// Makes sure that the files can be moved to these paths, and returns the topmost folders that are still to be made.
fn check_folders<'a>(out: &Path, paths: impl Iterator<Item = &'a str>) -> Result<BTreeSet<&'a str>, Diagnostic> {
    let (mut new_folders, mut last) = (BTreeSet::new(), None);
    for path in paths.filter(|path| last.replace(parent(path)) != Some(parent(path))) {
        if folders_above(path).any(|folder| new_folders.contains(folder)) {
            continue;
        }
        let new = folders_above(path).find(|folder| !out.join(folder).is_dir());
        if let Some(folder) = new.map(|folder| out.join(folder)).filter(|folder| folder.symlink_metadata().is_ok()) {
            return Err(Diagnostic::io("create", &folder, &ErrorKind::AlreadyExists.into()));
        }
        let writable = platform::check_writable(&out.join(parent(new.unwrap_or(path))));
        writable.map_err(|error| Diagnostic::io("write", &out.join(path), &error))?;
        new_folders.extend(new);
    }
    Ok(new_folders)
}

/// Finds what would fail only once other files have been changed.
fn check_files(out: &Path, changes: &Changes) -> Result<(), Diagnostic> {
    for file in changes.files.iter().filter(|file| !matches!(file.reason, Reason::Missing | Reason::Stale)) {
        let path = out.join(&file.path);
        if path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            let error = Diagnostic::error(format!("{} is a folder, in the place of a generated file", path.display()));
            return Err(error.in_file(path.display()).help("move it elsewhere; k8sgen deletes no folder with files"));
        }
        if file.content.is_none() {
            let writable = platform::check_writable(&out.join(parent(&file.path)));
            writable.map_err(|error| Diagnostic::io("remove", &path, &error))?;
        }
    }
    Ok(())
}

/// Removes the files of `changes`, the manifest and the lock, and the folder if that empties it.
pub fn remove_all(out: &Path, lock: Lock, changes: &Changes) -> Result<(), Diagnostic> {
    lock.stage().put(MANIFEST, "");
    apply(out, &lock, changes)?;
    for name in [MANIFEST, LOCK] {
        fs::remove_file(out.join(name)).map_err(|error| Diagnostic::io("remove", &out.join(name), &error))?;
    }
    drop(lock);
    let _ = fs::remove_dir(out);
    Ok(())
}

/// Whether it is litter, our lock, our stage or a temporary file of ours, whose changes say nothing of the SDK.
pub fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    LITTER.contains(&&*name) || (name.starts_with(".k8sgen-") && name != MANIFEST)
}

/// `a` and `a/b`, for `a/b/c`.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn put_in_place(out: &Path, stage: &Stage, path: &str) -> Result<(), Diagnostic> {
    let (source, target) = (stage.place(path), out.join(path));
    let moved = fs::rename(&source, &target).or_else(|error| match error.kind() {
        ErrorKind::CrossesDevices | ErrorKind::NotFound => copy_in_place(out, &source, path),
        _ => Err(error),
    });
    moved.map_err(|error| Diagnostic::io("replace", &target, &error))
}

/// For a folder of the SDK that is a link to another file system, or a mount.
fn copy_in_place(out: &Path, source: &Path, path: &str) -> io::Result<()> {
    let (mut source, copy) = (File::open(source)?, temporary(out, path));
    fs::create_dir_all(out.join(parent(path)))?;
    // Never through a link that stands there.
    let _ = fs::remove_file(&copy);
    io::copy(&mut source, &mut File::create_new(&copy)?)?;
    fs::rename(&copy, out.join(path))
}

/// Follows from the path, so that the next build can remove it after a crash.
fn temporary(out: &Path, path: &str) -> PathBuf {
    out.join(parent(path)).join(format!(".k8sgen-{:.16}.tmp", Digest::of_bytes(path.as_bytes()).to_string()))
}

fn remove(out: &Path, file: &Change) -> Result<(), Diagnostic> {
    let path = out.join(&file.path);
    match fs::remove_file(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Diagnostic::io("remove", &path, &error)),
        _ => Ok(()),
    }
}

/// Python trusts its bytecode while a file's size and the second of its last change are the same.
fn forget_bytecode<'a>(out: &Path, paths: impl Iterator<Item = &'a str>) {
    let modules: BTreeSet<&str> = paths.filter_map(|path| path.strip_suffix(".py")).collect();
    for folder in modules.iter().map(|module| parent(module)).collect::<BTreeSet<_>>() {
        for entry in fs::read_dir(out.join(folder).join("__pycache__")).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.split('.').next().is_some_and(|stem| modules.contains(&*format!("{folder}/{stem}"))) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Removes the folders above `paths` that hold nothing but litter.
fn prune<'a>(out: &Path, paths: impl Iterator<Item = &'a str>) {
    let folders: BTreeSet<&str> = paths.flat_map(folders_above).collect();
    for folder in folders.iter().rev().map(|folder| out.join(folder)) {
        let is_litter = |entry: io::Result<fs::DirEntry>| {
            entry.is_ok_and(|entry| LITTER.iter().any(|name| entry.file_name() == *name))
        };
        if !folder.is_symlink() && fs::read_dir(&folder).is_ok_and(|mut entries| entries.all(is_litter)) {
            for litter in LITTER.map(|name| folder.join(name)) {
                let _ = fs::remove_file(&litter).or_else(|_| fs::remove_dir_all(&litter));
            }
            let _ = fs::remove_dir(&folder);
        }
    }
}
