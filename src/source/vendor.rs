//! Copies of the remote sources that can be committed: a folder of plain schemas for each.

use std::collections::BTreeMap;
use std::path::Path;

use super::file;
pub use super::filter::VENDOR_FOLDER as FOLDER;
use super::filter::{Filter, lists_vendored_files};
use super::input::Content;
use super::lockfile::PinKey;
use super::remote::{Resolved, can_pin};
use super::snapshot::Snapshot;
use super::walk::{Walk, slashed};
use crate::config::source::Remote;
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::output::{self, Committed, Manifest};
use crate::progress::Progress;

/// The folder of a source has the source's `name`, or else the end of its text and a digest to tell it from others.
fn folder_name(remote: &Remote, key: &PinKey) -> String {
    if let Some(name) = &remote.name {
        // A typed chart may have the name of its source.
        return if key.is_of_typed_chart() { format!("{name}.chart") } else { name.clone() };
    }
    let words: Vec<&str> =
        key.source.split(|each: char| !each.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // The options of a local source cover its files, so each edit would rename the folder.
    let options = key.options.as_deref().filter(|_| can_pin(remote));
    let digest = Digest::of_bytes(format!("{} {}", key.source, options.unwrap_or("")).as_bytes());
    format!("{:.60}-{:.8}", words[words.len().saturating_sub(5)..].join("-"), digest.to_string())
}

/// The files that `root` has for a source. The caller must compare their digest with the pin's.
pub(super) fn read(root: &Path, remote: &Remote, key: &PinKey) -> Option<Snapshot> {
    let folder = root.join(folder_name(remote, key));
    if !folder.is_dir() {
        return None;
    }
    let walk = Walk::on_disk(&folder, Filter::Schemas, &|_, _| false);
    let mut snapshot = Snapshot::default();
    for found in walk.findings(Path::new("")).ok()?.files {
        snapshot.add(&slashed(&found.path), &file::read(found.real).ok()?).ok()?;
    }
    Some(snapshot)
}

/// Makes `root` hold these sources and no other file of k8sgen's. It is written as an SDK is, with a manifest, and is
/// put back as it was if `last_step` fails.
pub fn write_copies(
    root: &Path,
    sources: &[(&Remote, Resolved)],
    force: bool,
    progress: &Progress,
    last_step: impl FnOnce() -> Result<(), Diagnostic>,
) -> Result<Committed, Vec<Diagnostic>> {
    let manifest = Manifest::read(root)?;
    if !force && manifest.paths().next().is_some() && !lists_vendored_files(&manifest) {
        let error =
            Diagnostic::error(Code::InTheWay, format!("{} holds an SDK, which vendoring would delete", root.display()));
        return Err(error.help("move it elsewhere or choose another folder, or pass `--force` to replace it").into());
    }
    output::write_folder(root, texts(sources)?, &[], force, progress, last_step)
}

/// The text of each vendored file, by its path.
fn texts(sources: &[(&Remote, Resolved)]) -> Result<BTreeMap<String, String>, Diagnostic> {
    let mut texts = BTreeMap::new();
    let mut keys_by_folder = BTreeMap::new();
    for (remote, Resolved { pin, files }) in sources {
        let folder = folder_name(remote, &pin.key);
        if keys_by_folder.insert(folder.to_lowercase(), &pin.key).is_some_and(|other| *other != pin.key) {
            let error = Diagnostic::error(Code::InvalidConfig, format!("two different sources are named `{folder}`"));
            return Err(error.help("give each its own `name`"));
        }
        for (name, content) in files {
            let bytes = match content {
                Content::File { path, .. } => file::read(path)?,
                Content::Memory(blob) => blob.bytes.to_vec(),
                Content::Builtin => continue,
            };
            texts.insert(format!("{folder}/{name}"), String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    Ok(texts)
}
