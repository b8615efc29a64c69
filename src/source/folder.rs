//! Finds the inputs of a source that is a file or a folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::filter::Filter;
use super::input::{Content, Input, Scan};
use super::walk::{IsExcluded, Walk};
use crate::diagnostic::{Code, Diagnostic};
use crate::paths::canonical;
use crate::stamp::Stamp;

/// The `out` of every package. Such a folder is passed over inside a source, even before it has a manifest.
pub struct OutputFolders {
    configured: Vec<PathBuf>,
    /// The configured paths by their real paths, which are looked up once for all packages.
    by_real_path: OnceLock<FxHashMap<PathBuf, PathBuf>>,
}

impl OutputFolders {
    pub fn new(configured: Vec<PathBuf>) -> Self {
        Self { configured, by_real_path: OnceLock::new() }
    }

    pub fn contains(&self, real: &Path) -> bool {
        let look_up = || self.configured.iter().map(|out| (canonical(out), out.clone())).collect();
        // Under a watcher, a link on the way to an `out` may have changed since the lookup.
        self.by_real_path.get_or_init(look_up).get(real).is_some_and(|out| canonical(out) == real)
    }
}

/// Adds the inputs at `path`, which is the package's source at the position `source`.
pub fn scan(path: &Path, source: usize, is_excluded: IsExcluded, scan: &mut Scan) {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => scan_folder(path, source, is_excluded, scan),
        Ok(metadata) => {
            // Only a regular file is tried, since a pipe can be opened just once.
            scan.lacks_a_source |= metadata.is_file() && fs::File::open(path).is_err();
            scan.inputs.push(input(path.into(), canonical(path), source, Stamp::of(&metadata)));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let error = Diagnostic::error(Code::MissingSource, format!("the source {} does not exist", path.display()));
            scan.fail(error.in_file(path.display()).help("correct the path, or remove it from the sources"));
        }
        Err(error) => scan.fail(Diagnostic::io("read", path, &error)),
    }
}

fn scan_folder(root: &Path, source: usize, is_excluded: IsExcluded, scan: &mut Scan) {
    let walk = Walk::on_disk(root, Filter::Schemas, is_excluded);
    let findings = match walk.findings(root) {
        Ok(findings) => findings,
        Err(error) => return scan.fail(error.in_file(root.display())),
    };
    for (folder, error) in findings.unreadable_folders {
        scan.lacks_a_source |= folder == root;
        scan.diagnostics.push(Diagnostic::io("list", &folder, error));
    }
    for (link, error) in findings.broken_links {
        if Filter::Schemas.reads(link.file_name().unwrap_or_default()) {
            scan.diagnostics.push(Diagnostic::io("read", &link, error));
        }
    }
    let files = findings.files.par_iter().with_min_len(64);
    let stamps: Vec<_> = files.map(|file| fs::metadata(&file.path).map(|metadata| Stamp::of(&metadata))).collect();
    for (file, stamp) in findings.files.into_iter().zip(stamps) {
        match stamp {
            Ok(stamp) => {
                scan.inputs.push(Input { is_in_folder: true, ..input(file.path, file.real.into(), source, stamp) })
            }
            // The file was removed after it was listed.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => scan.diagnostics.push(Diagnostic::io("read", &file.path, &error)),
        }
    }
}

fn input(path: PathBuf, real_path: PathBuf, source: usize, stamp: Stamp) -> Input {
    let name = path.strip_prefix(".").unwrap_or(&path).to_string_lossy().into_owned();
    Input { name, source, content: Content::File { path, stamp }, is_in_folder: false, real_path: Some(real_path) }
}
