//! Looks at what an output folder holds. Nothing here writes.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::folder::{Folder, is_absent, leads_outside};
use super::lock::Lock;
use super::manifest::Manifest;
use super::paths::{STAGE, file_name, parent};
use super::takeover;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::lang::{README, Seal};
use crate::stamp::Stamp;

/// A file that the SDK should have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expected {
    pub path: String,
    pub digest: Digest,
    /// Whether the file is the user's once it is written. It is restored only if it is missing or empty, and the
    /// manifest does not list it.
    pub once: bool,
    /// The stamp that the file had when it last had this digest, if that can be trusted.
    pub stamp: Option<Stamp>,
}

/// What is at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Nothing,
    File(Digest),
    Folder,
    /// A link or a device.
    Other,
    /// What is there cannot be told, for the reason with this error number.
    Unreadable(i32),
    /// A folder on the way is a link that leaves the output folder.
    Outside,
}

/// What is in the place of a README. The manifest lists the generated one in any case, so that an edit of a README
/// leaves the SDK up to date.
#[derive(PartialEq, Eq)]
pub(super) enum Readme {
    /// It stands in for the generated one, and is never written or removed.
    OfTheUser,
    /// It is empty, or as a generator wrote it.
    Replaceable,
    /// It is what a merge has made of two generated ones, and counts as any other edited file.
    InConflict,
}

/// An output folder with its manifest, as a build finds them.
pub struct Survey {
    pub out: PathBuf,
    pub manifest: Manifest,
    pub(super) folder: Option<Folder>,
    started: SystemTime,
}

impl Survey {
    /// Surveys a folder without taking its lock.
    pub fn of(out: &Path) -> Result<Self, Diagnostic> {
        Self::under_lock(out, None, None)
    }

    pub(super) fn under_lock(
        out: &Path,
        lock: Option<&Lock>,
        last_manifest: Option<Digest>,
    ) -> Result<Self, Diagnostic> {
        let started = SystemTime::now();
        let folder = Folder::open(out)?;
        let mut manifest =
            folder.as_ref().map_or(Ok(Manifest::default()), |folder| Manifest::read_in(folder, last_manifest))?;
        // A build that was killed before it wrote its journal has left only its stage.
        let has_stage = folder.as_ref().is_some_and(|folder| folder.has(STAGE));
        if has_stage || lock.is_some_and(Lock::follows_interrupted_build) {
            manifest.add_interrupted_build(lock.map(Lock::earlier_journal).unwrap_or_default().files());
        }
        Ok(Self { out: out.into(), manifest, folder, started })
    }

    /// The content of a file that is the user's once it is written, if it can be read.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.folder.as_ref()?.read(path).ok()
    }

    /// Whether each file is on disk as expected. Those that are get their present stamp. It is fastest if the files
    /// are sorted by path.
    pub fn confirm(&self, files: &mut [Expected]) -> Vec<bool> {
        let mut in_place = Vec::with_capacity(files.len());
        for siblings in files.chunk_by_mut(|left, right| parent(&left.path) == parent(&right.path)) {
            let folder = self.folder.as_ref().and_then(|folder| folder.subfolder(parent(&siblings[0].path)).ok());
            for file in siblings {
                let Some(folder) = &folder else {
                    in_place.push(false);
                    continue;
                };
                let (found, stamp) = look_with_stamp(folder, file_name(&file.path), Some(file));
                in_place.push(self.accept(file, found, stamp));
            }
        }
        in_place
    }

    /// What is in the place of `file`, unless that is the file. `before` is what an earlier build knew of its path.
    pub(super) fn mismatch(&self, file: &mut Expected, before: Option<&Expected>) -> Option<Found> {
        let Some(folder) = &self.folder else { return Some(Found::Nothing) };
        let (found, stamp) = look_with_stamp(folder, &file.path, before);
        (!self.accept(file, found, stamp)).then_some(found)
    }

    pub(super) fn look(&self, path: &str) -> Found {
        self.folder.as_ref().map_or(Found::Nothing, |folder| look(folder, path))
    }

    /// Whether what was found will do for `file`. If it is that very file, `file` takes its stamp.
    fn accept(&self, file: &mut Expected, found: Found, stamp: Option<Stamp>) -> bool {
        match found {
            Found::File(digest) if digest == file.digest => {
                if file.stamp != stamp {
                    file.stamp = stamp.and_then(|stamp| stamp.trusted_at(self.started));
                }
                true
            }
            Found::Nothing | Found::Outside => false,
            _ if self.readme(&file.path, found) == Some(Readme::OfTheUser) => true,
            Found::File(_) | Found::Folder | Found::Other | Found::Unreadable(_) => file.once && !found.is_empty_file(),
        }
    }

    /// Whose README was `found` at a path, if that is the place of one.
    pub(super) fn readme(&self, path: &str, found: Found) -> Option<Readme> {
        if file_name(path) != README {
            return None;
        }
        let digest = match found {
            Found::Nothing | Found::Outside => return None,
            Found::Folder | Found::Other | Found::Unreadable(_) => return Some(Readme::OfTheUser),
            Found::File(digest) => digest,
        };
        let is_listed = self.manifest.digests(path).any(|listed| listed == digest);
        if is_listed || found.is_empty_file() || takeover::is_readme_of_crd2pulumi(digest) {
            return Some(Readme::Replaceable);
        }
        Some(match Seal::of(&self.read(path).unwrap_or_default()) {
            Seal::Intact => Readme::Replaceable,
            Seal::InConflict => Readme::InConflict,
            Seal::BrokenOrAbsent => Readme::OfTheUser,
        })
    }
}

impl Found {
    /// A power cut can leave a new file empty, and nothing is lost when an empty file is replaced.
    pub fn is_empty_file(self) -> bool {
        self == Self::File(Digest::of_bytes(b""))
    }

    fn after(error: &io::Error) -> Self {
        if is_absent(error) {
            Self::Nothing
        } else if leads_outside(error) {
            Self::Outside
        } else {
            error.raw_os_error().map_or(Self::Other, Self::Unreadable)
        }
    }
}

/// What is at `path` now. A file is read.
pub fn look(folder: &Folder, path: &str) -> Found {
    look_with_stamp(folder, path, None).0
}

/// A file that has the stamp of `known` is not read. The stamp is taken first, so a later edit cannot hide behind it.
fn look_with_stamp(folder: &Folder, path: &str, known: Option<&Expected>) -> (Found, Option<Stamp>) {
    let stamp = match folder.metadata(path) {
        Ok(metadata) if metadata.is_file() => Some(Stamp::of_confined(&metadata)),
        Ok(metadata) if metadata.is_dir() => return (Found::Folder, None),
        Ok(_) => return (Found::Other, None),
        Err(error) => return (Found::after(&error), None),
    };
    if let Some(known) = known.filter(|known| known.stamp == stamp) {
        return (Found::File(known.digest), stamp);
    }
    match folder.read(path) {
        Ok(bytes) => (Found::File(digest_of_text(bytes)), stamp),
        Err(error) => (Found::after(&error), None),
    }
}

/// Git may have changed the ends of lines, which is no edit. k8sgen never writes a carriage return.
fn digest_of_text(mut bytes: Vec<u8>) -> Digest {
    if memchr::memchr(b'\r', &bytes).is_some() {
        bytes.retain(|&byte| byte != b'\r');
    }
    Digest::of_bytes(&bytes)
}
