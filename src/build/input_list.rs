//! `.k8sgen-inputs`, which lets the guard of a wired project tell without k8sgen whether the SDK is fresh.
//!
//! Each line has a sort, a digest and a path from the folder of the configuration, which is the first file. Projects
//! commit their guards, so the lines keep their meaning. A guard takes a line of any other sort for a change.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::diagnostics::Stop;
use super::inputs::{InputFile, Inputs};
use crate::config::{PackageConfig, Source};
use crate::digest::Digest;
use crate::lang::wiring::WIRING_FOLDER;
use crate::source::{self, Content, Filter, LOCK_FILE, LocalPath, Sources, Walk};

pub const INPUT_LIST: &str = ".k8sgen-inputs";

const PREAMBLE: &str =
    "# What this SDK was built from, so that a program can tell without k8sgen whether it is fresh.\n";

/// The list of an SDK that was built with `--keep-going` despite errors, and so is never fresh.
pub const LIST_AFTER_ERRORS: &str = "# This SDK was built despite errors.\n";

/// The SHA-256 of each input by its digest, so that only a changed input is read again.
pub type Checksums = BTreeMap<Digest, String>;

/// The text of the list, if the project is wired.
pub fn input_list(
    config: &PackageConfig,
    sources: &Sources,
    inputs: &mut Inputs,
    checksums: &mut Checksums,
) -> Result<Option<String>, Stop> {
    let is_wired = |file: &&Path| file.with_file_name(WIRING_FOLDER).is_dir();
    let Some(config_file) = sources.config_file().filter(is_wired) else { return Ok(None) };
    let mut list = List { project: config_file.parent().unwrap_or(Path::new("")), text: PREAMBLE.into() };
    list.add_file(config_file);
    if sources.is_overridden() {
        list.text += "unknown - the SDK, which was built with other options,\n";
    }
    for digest in &inputs.pins {
        list.add("pin", digest, &config_file.with_file_name(LOCK_FILE));
    }

    let is_of_path = |file: &&mut InputFile| matches!(config.sources[file.record.id.source], Source::Path(_));
    let mut files: Vec<&mut InputFile> = inputs.files.iter_mut().filter(is_of_path).collect();
    list.add_inputs(&mut files, checksums)?;

    let mut found: Vec<PathBuf> = folders_of(files.iter().filter_map(|file| path_of(file)));
    for local in sources.local_paths() {
        match local {
            LocalPath::Tree(root, filter) if root.is_dir() => {
                if filter != Filter::Schemas {
                    let files = Walk::on_disk(&root, filter, &|_, _| false).files(&root);
                    files.iter().for_each(|path| list.add_file(path));
                    found.extend(folders_of(files.iter().map(PathBuf::as_path)));
                }
                list.add_folders(&root, &found);
            }
            LocalPath::Tree(_, Filter::Schemas) => {}
            LocalPath::Tree(path, _) | LocalPath::File(path) | LocalPath::Index(path) => list.add_file(&path),
        }
    }
    Ok(Some(list.text))
}

fn path_of(file: &InputFile) -> Option<&Path> {
    match &file.content {
        Content::File { path, .. } => Some(path),
        Content::Memory(_) | Content::Builtin => None,
    }
}

fn folders_of<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut folders: Vec<&Path> = files.filter_map(Path::parent).collect();
    folders.dedup_by_key(|folder| folder.as_os_str());
    folders.into_iter().map(PathBuf::from).collect()
}

fn look_up(path: &Path, digest: Digest, known: &Checksums) -> Result<(Digest, String), Stop> {
    if let Some(checksum) = known.get(&digest) {
        return Ok((digest, checksum.clone()));
    }
    let mut checksum = Checksum::new();
    match source::open_pieces(path).and_then(|pieces| pieces.digest(|piece| checksum.update(piece))) {
        Ok(found) if found == digest => Ok((digest, checksum.finish())),
        _ => Err(Stop::Interrupted),
    }
}

/// SHA-256, which Python and Node.js have built in. Carriage returns are left out, since git may add them.
struct Checksum(ring::digest::Context);

impl Checksum {
    fn new() -> Self {
        Self(ring::digest::Context::new(&ring::digest::SHA256))
    }

    fn update(&mut self, mut bytes: &[u8]) {
        while let Some(at) = memchr::memchr(b'\r', bytes) {
            self.0.update(&bytes[..at]);
            bytes = &bytes[at + 1..];
        }
        self.0.update(bytes);
    }

    fn finish(self) -> String {
        self.0.finish().as_ref().iter().fold(String::new(), |hex, byte| hex + &format!("{byte:02x}"))
    }
}

struct List<'a> {
    project: &'a Path,
    text: String,
}

impl List<'_> {
    /// Takes the inputs that the configuration names by a path. The others are held by a pin, or rendered from other files.
    fn add_inputs(&mut self, files: &mut [&mut InputFile], checksums: &mut Checksums) -> Result<(), Stop> {
        let new = files.iter().filter(|file| file.line_of_input_list.is_none());
        let new: Vec<_> = new.filter_map(|file| Some((path_of(file)?, file.record.id.digest))).collect();
        let found: Vec<_> =
            new.par_iter().map(|&(path, digest)| look_up(path, digest, checksums)).collect::<Result<_, _>>()?;
        checksums.extend(found);
        for file in files {
            if let Some(line) = &file.line_of_input_list {
                self.text += line;
            } else if let Some(path) = path_of(file) {
                let start = self.text.len();
                self.add("file", &checksums[&file.record.id.digest], path);
                file.line_of_input_list = Some(self.text[start..].into());
            }
        }
        Ok(())
    }

    /// A file that cannot be read counts as empty, as it does for a guard.
    fn add_file(&mut self, path: &Path) {
        let mut checksum = Checksum::new();
        checksum.update(&source::read(path).unwrap_or_default());
        self.add("file", &checksum.finish(), path);
    }

    /// A guard looks in a folder for new files, and follows no link there. So each link to a folder has a line too.
    fn add_folders(&mut self, root: &Path, found: &[PathBuf]) {
        let is_inside = |folder: &&Path| folder.starts_with(root) && *folder != root;
        let folders: BTreeSet<&Path> =
            found.iter().flat_map(|folder| folder.ancestors().take_while(is_inside)).collect();
        for folder in [root].into_iter().chain(folders.into_iter().filter(|folder| folder.is_symlink())) {
            self.add("folder", "-", folder);
        }
    }

    fn add(&mut self, sort: &str, digest: &str, path: &Path) {
        let inside = path.strip_prefix(self.project).ok().filter(|path| path.is_relative());
        let inside = inside.map(|path| path.strip_prefix(".").unwrap_or(path)).and_then(Path::to_str);
        let _ = match inside.filter(|path| !path.contains(char::is_control)) {
            Some("") => writeln!(self.text, "{sort} {digest} ."),
            Some(path) => writeln!(self.text, "{sort} {digest} {}", path.replace(std::path::MAIN_SEPARATOR, "/")),
            // No generated file holds a path of the machine.
            None => writeln!(self.text, "unknown - perhaps a source that only k8sgen can check"),
        };
    }
}
