//! Carries out changes, so that a failure changes nothing and a crash leaves no torn file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Change, Changes, LOCK, Lock, MANIFEST, Reason, manifest};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::platform;
use crate::progress::Progress;

/// What tools leave in folders unasked. It is nobody's work, and must not keep a removed module importable.
const LITTER: [&str; 3] = ["__pycache__", ".DS_Store", "Thumbs.db"];

/// Records the intent, writes every file under a temporary name, moves them all into place, and records the result.
pub fn apply(
    out: &Path,
    lock: &Lock,
    changes: &Changes,
    manifest: &str,
    progress: &Progress,
) -> Result<(), Diagnostic> {
    check(out, changes)?;
    let earlier_intents = lock.intents();
    let recorded = earlier_intents.rfind('\n').map_or(0, |end| end + 1);
    let interrupted = || earlier_intents[..recorded].lines().filter_map(|line| Some(line.split_once(' ')?.1));
    for path in interrupted() {
        let _ = fs::remove_file(temporary(out, path));
    }

    let writes: Vec<(&str, Digest, &str)> = changes
        .files
        .iter()
        .filter_map(|file| file.content.as_ref().map(|(digest, text)| (&*file.path, *digest, &**text)))
        .collect();
    let texts = || writes.iter().map(|&(path, _, text)| (path, text)).chain([(MANIFEST, manifest)]);
    let staged = lock
        .record(recorded, &manifest::lines(writes.iter().map(|&(path, digest, _)| (path, digest))))
        .and_then(|()| stage(out, &texts().collect::<Vec<_>>(), progress));
    if let Err(error) = staged {
        texts().for_each(|(path, _)| _ = fs::remove_file(temporary(out, path)));
        prune(out, texts().map(|(path, _)| path));
        let _ = lock.record(recorded, "");
        return Err(error);
    }

    // Removals first, for a file system on which an old and a new name differ only in case.
    let removals = changes.files.iter().filter(|file| file.content.is_none());
    removals.clone().try_for_each(|file| remove(out, file))?;
    let by_folder: Vec<_> = writes.chunk_by(|left, right| parent(left.0) == parent(right.0)).collect();
    by_folder.par_iter().try_for_each(|files| files.iter().try_for_each(|&(path, ..)| put_in_place(out, path)))?;
    forget_bytecode(out, changes.files.iter().map(|file| &*file.path).chain(interrupted()));
    prune(out, removals.map(|file| &*file.path).chain(changes.forgotten.iter().map(String::as_str)));
    put_in_place(out, MANIFEST)?;
    lock.record(0, "")
}

/// Finds what would fail only once other files have been changed.
fn check(out: &Path, changes: &Changes) -> Result<(), Diagnostic> {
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
    apply(out, &lock, changes, "", &Progress::default())?;
    for name in [MANIFEST, LOCK] {
        fs::remove_file(out.join(name)).map_err(|error| Diagnostic::io("remove", &out.join(name), &error))?;
    }
    drop(lock);
    let _ = fs::remove_dir(out);
    Ok(())
}

/// Whether it is litter, our lock or a temporary file of ours, whose changes say nothing of the SDK.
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

/// Follows from the path, so that the next build can remove it after a crash.
pub fn temporary(out: &Path, path: &str) -> PathBuf {
    out.join(parent(path)).join(format!(".k8sgen-{:.16}.tmp", Digest::of_bytes(path.as_bytes()).to_string()))
}

fn stage(out: &Path, texts: &[(&str, &str)], progress: &Progress) -> Result<(), Diagnostic> {
    progress.start("writing", texts.len());
    // A folder takes one new file at a time, so each thread works in folders of its own.
    let by_folder: Vec<_> = texts.chunk_by(|left, right| parent(left.0) == parent(right.0)).collect();
    by_folder.par_iter().with_max_len(1).try_for_each(|files| {
        let folder = out.join(parent(files[0].0));
        fs::create_dir_all(&folder).map_err(|error| Diagnostic::io("create", &folder, &error))?;
        files.iter().try_for_each(|&(path, text)| {
            progress.advance();
            create(&temporary(out, path), text).map_err(|error| Diagnostic::io("write", &out.join(path), &error))
        })
    })
}

/// Never writes through a link that stands at `path`.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path).or_else(|error| match error.kind() {
        ErrorKind::AlreadyExists => fs::remove_file(path).and_then(|()| File::create_new(path)),
        _ => Err(error),
    })?;
    file.write_all(text.as_bytes())
}

fn put_in_place(out: &Path, path: &str) -> Result<(), Diagnostic> {
    let (source, target) = (temporary(out, path), out.join(path));
    fs::rename(&source, &target).map_err(|error| Diagnostic::io("replace", &target, &error))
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
