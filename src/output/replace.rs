//! Puts files that k8sgen did not generate in a folder, with all the care that our own get.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Changes, Expected, Layout, Lock, MANIFEST, Manifest, Survey, apply};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;

/// `files` has the text of each file by its path.
pub fn replace(
    out: &Path,
    files: BTreeMap<String, String>,
    layouts: &[Layout],
    force: bool,
) -> Result<Changes, Vec<Diagnostic>> {
    let lock = Lock::create(out)?;
    let survey = Survey::take(out, Some(&lock))?;
    let (mut all, mut writes) = (Vec::new(), Vec::new());
    for (path, text) in files {
        let mut file = Expected { path, digest: Digest::of_bytes(text.as_bytes()), once: false, stamp: None };
        writes.extend(survey.compare(&mut file, None, text));
        all.push(file);
    }
    let expected: Vec<&Expected> = all.iter().collect();
    let mut changes = survey.changes(&expected, writes);
    survey.take_over(layouts, &expected, &mut changes);
    let objections: Vec<_> = survey.manifest.fault.iter().cloned().chain(changes.objections(out)).collect();
    if !force && !objections.is_empty() {
        return Err(objections);
    }
    let manifest = Manifest::print(&BTreeMap::new(), all.iter().map(|file| (&*file.path, file.digest)).collect());
    if !changes.files.is_empty() || !survey.manifest.is_exactly(&manifest) {
        changes.files.iter_mut().for_each(|change| change.stage(lock.stage()));
        lock.stage().put(MANIFEST, &manifest);
        apply(out, &lock, &changes)?;
    }
    lock.keep();
    Ok(changes)
}
