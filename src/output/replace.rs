//! Fills a folder with texts that no build generated, or empties it, with all the care that an SDK gets.

use std::collections::BTreeMap;
use std::path::Path;

use super::access::Output;
use super::changes::{Changes, Wanted};
use super::folder::Folder;
use super::paths::{LOCK, MANIFEST};
use super::survey::Expected;
use super::takeover::Layout;
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::progress::Progress;

pub struct Committed {
    pub changes: Changes,
    pub warnings: Vec<Diagnostic>,
}

/// Makes `out` hold `texts`, each under its path, and no other file of k8sgen's. A failure of `last_step` undoes that.
pub fn write_folder(
    out: &Path,
    texts: BTreeMap<String, String>,
    layouts: &[Layout],
    force: bool,
    progress: &Progress,
    last_step: impl FnOnce() -> Result<(), Diagnostic>,
) -> Result<Committed, Vec<Diagnostic>> {
    let output = Output::create(out, progress)?;
    let changes = stage(&output, texts, layouts)?;
    let objections = changes.objections();
    if !force && !objections.is_empty() {
        return Err(objections);
    }
    let warnings = output.commit(&changes, last_step)?;
    Ok(Committed { changes, warnings })
}

/// Removes the generated files, the manifest, the lock file, and `out` if that empties it. Returns how many generated
/// files there were.
pub fn clean(out: &Path, force: bool, progress: &Progress) -> Result<usize, Vec<Diagnostic>> {
    if !Folder::open(out)?.is_some_and(|folder| folder.has(MANIFEST) || folder.has(LOCK)) {
        return Ok(0);
    }
    let output = Output::create(out, progress)?;
    let changes = stage(&output, BTreeMap::new(), &[])?;
    // A line that cannot be read names no file to remove, and goes with its manifest.
    let mut objections = changes.objections();
    objections.retain(|objection| objection.code != Code::DamagedManifest);
    if !force && !objections.is_empty() {
        return Err(objections);
    }
    let not_removed = output.commit(&changes, || Ok(()))?;
    if !not_removed.is_empty() {
        let as_error = |warning: Diagnostic| warning.denied().help("run `k8sgen clean` again");
        return Err(not_removed.into_iter().map(as_error).collect());
    }
    output.remove_manifest_and_lock()?;
    Folder::remove_if_empty(out);
    Ok(changes.files.len())
}

/// Stages the texts that `output` lacks, and returns all that must change.
fn stage(output: &Output, texts: BTreeMap<String, String>, layouts: &[Layout]) -> Result<Changes, Diagnostic> {
    let survey = output.survey(None)?;
    let (mut files, mut writes) = (Vec::new(), Vec::new());
    for (path, text) in texts {
        let mut file = Expected { path, digest: Digest::of_bytes(text.as_bytes()), once: false, stamp: None };
        writes.extend(output.compare(&survey, &mut file, None, text));
        files.push(file);
    }
    let files: Vec<&Expected> = files.iter().collect();
    let wanted = Wanted { files: &files, labels: &BTreeMap::new(), layouts, keeps_left_overs: false };
    output.changes(&survey, wanted, writes)
}
