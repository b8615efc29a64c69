//! All that must change for an output folder to hold the wanted files, and no others of k8sgen's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::change::{Change, Reason};
use super::manifest::{Manifest, check_size};
use super::ownership::Ownership;
use super::paths::{MANIFEST, folders_above, parent};
use super::survey::{Expected, Found, Readme, Survey};
use super::takeover::{self, Layout};
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::digest::Digest;
use crate::platform::MAY_IGNORE_CASE;
use crate::stamp::Stamp;

/// What an output folder should hold.
pub struct Wanted<'a> {
    pub files: &'a [&'a Expected],
    /// The module of each API group.
    pub labels: &'a BTreeMap<String, String>,
    /// Where files of crd2pulumi's may lie, which these files replace.
    pub layouts: &'a [Layout],
    /// Whether `files` are only a part, as after an error with `--keep-going`. Then nothing is removed.
    pub keeps_left_overs: bool,
}

#[derive(Default)]
pub struct Changes {
    /// The writes and the removals, sorted by path.
    pub files: Vec<Change>,
    pub unchanged: usize,
    out: PathBuf,
    /// The listed files that are gone already. Their folders may be empty now.
    pub(super) already_gone: Vec<String>,
    /// The paths among `files` that crd2pulumi wrote, sorted.
    taken_over: Vec<String>,
    /// What is wrong with the present manifest.
    manifest_faults: Vec<Diagnostic>,
    /// The text of the new manifest, unless there is nothing to write at all.
    pub(super) new_manifest: Option<String>,
    manifest_digest: Option<Digest>,
    has_manifest: bool,
}

impl Changes {
    /// The changes for a folder whose files and manifest are known to be right.
    pub fn none(unchanged: usize) -> Self {
        Self { unchanged, ..Self::default() }
    }

    /// `writes` are what the comparison of each wanted file gave.
    pub(super) fn find(survey: &Survey, wanted: &Wanted, writes: Vec<Change>) -> Result<Self, Diagnostic> {
        let mut changes = Self::of_writes(survey, wanted.files.len(), writes)?;
        changes.add_left_overs(survey, wanted);
        changes.allow_renames_of_case();
        changes.take_over(survey, wanted);
        changes.files.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        changes.print_manifest(survey, wanted)?;
        Ok(changes)
    }

    /// The changes that only add `files` to the manifest, or give them new digests there.
    pub(super) fn amending(
        survey: &Survey,
        files: Vec<&Expected>,
        total: usize,
        writes: Vec<Change>,
    ) -> Result<Self, Diagnostic> {
        let mut changes = Self::of_writes(survey, total, writes)?;
        changes.files.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        let text = survey.manifest.amended(files.iter().map(|file| (&*file.path, file.digest)).collect());
        changes.set_manifest(survey, text, true)?;
        Ok(changes)
    }

    fn of_writes(survey: &Survey, total: usize, writes: Vec<Change>) -> Result<Self, Diagnostic> {
        if let Some(write) = writes.iter().find(|write| write.found == Found::Outside) {
            return Err(link_error(survey, &write.path));
        }
        let mut changes = Self {
            unchanged: total - writes.len(),
            files: writes,
            out: survey.out.clone(),
            manifest_faults: survey.manifest.fault.iter().cloned().collect(),
            has_manifest: survey.folder.as_ref().is_some_and(|folder| folder.has(MANIFEST)),
            ..Self::default()
        };
        changes.drop_young_stamps();
        Ok(changes)
    }

    /// Nobody can edit a new file before it leaves the stage, which is after now. If its stamp is old enough now,
    /// every edit will therefore change that stamp.
    fn drop_young_stamps(&mut self) {
        let now = SystemTime::now();
        for content in self.files.iter_mut().filter_map(|change| change.content.as_mut()) {
            content.stamp = content.stamp.and_then(|stamp| stamp.trusted_at(now));
        }
    }

    fn add_left_overs(&mut self, survey: &Survey, wanted: &Wanted) {
        let wanted: FxHashSet<&str> = wanted.files.iter().map(|file| &*file.path).collect();
        let left_overs: Vec<&str> = survey.manifest.paths().filter(|path| !wanted.contains(path)).collect();
        let Some(folder) = survey.folder.as_ref().filter(|_| !left_overs.is_empty()) else { return };
        let mut ownership = Ownership::new(folder, &wanted);
        let mut first_out_of_reach = None;
        for siblings in left_overs.chunk_by(|left, right| parent(left) == parent(right)) {
            let is_in_git = ownership.leads_into_git(siblings[0]);
            for &path in siblings {
                match if is_in_git { Found::Outside } else { survey.look(path) } {
                    Found::Nothing => self.already_gone.push(path.into()),
                    Found::Outside => _ = first_out_of_reach.get_or_insert(path),
                    _ if ownership.is_still_needed(path) => {}
                    found if survey.readme(path, found) == Some(Readme::OfTheUser) => {}
                    found => self.files.push(Change::removal(path, found, survey)),
                }
            }
        }
        self.manifest_faults.extend(first_out_of_reach.map(|path| {
            let help = "remove the link, or pass `--force` to forget the files that are listed behind it; \
                        to keep an SDK there, name that folder as `out` and set `flat`";
            link_error(survey, path).help(help)
        }));
    }

    /// Where case does not count, the old `Url.py` is found in the place of the new `URL.py`, and is not foreign.
    fn allow_renames_of_case(&mut self) {
        if !MAY_IGNORE_CASE {
            return;
        }
        let left_overs = self.files.iter().filter(|change| change.reason == Reason::LeftOver);
        let left_overs: FxHashSet<String> = left_overs.map(|change| change.path.to_lowercase()).collect();
        for change in &mut self.files {
            if change.reason == Reason::Foreign && left_overs.contains(&change.path.to_lowercase()) {
                (change.reason, change.found) = (Reason::Missing, Found::Nothing);
            }
        }
    }

    /// Notes the files of crd2pulumi's, and adds the removal of those that the SDK does not have.
    fn take_over(&mut self, survey: &Survey, wanted: &Wanted) {
        let Some(folder) = survey.folder.as_ref().filter(|_| !wanted.layouts.is_empty()) else { return };
        let changed: FxHashSet<&str> = self.files.iter().map(|change| &*change.path).collect();
        let in_place = wanted.files.iter().map(|file| &*file.path).filter(|path| !changed.contains(path)).collect();
        self.taken_over = takeover::find(folder, wanted.layouts, wanted.files, &in_place);

        let mut removals = Vec::new();
        for path in self.taken_over.iter().filter(|path| !changed.contains(path.as_str())) {
            removals.push(Change {
                path: path.clone(),
                reason: Reason::LeftOver,
                content: None,
                found: survey.look(path),
            });
        }
        self.files.extend(removals);
    }

    fn print_manifest(&mut self, survey: &Survey, wanted: &Wanted) -> Result<(), Diagnostic> {
        let generated = wanted.files.iter().filter(|file| !file.once);
        let mut listed: Vec<_> = generated.map(|file| (&*file.path, file.digest)).collect();
        let mut labels = wanted.labels.clone();
        let kept: Vec<_> =
            self.files.extract_if(.., |file| wanted.keeps_left_overs && file.content.is_none()).collect();
        for Change { path, .. } in &kept {
            listed.extend(survey.manifest.digests(path).map(|digest| (path.as_str(), digest)));
        }
        if wanted.keeps_left_overs {
            labels = survey.manifest.labels.clone().into_iter().chain(labels).collect();
        }
        self.set_manifest(survey, Manifest::print(&labels, listed), !wanted.keeps_left_overs)
    }

    fn set_manifest(&mut self, survey: &Survey, text: String, is_exact: bool) -> Result<(), Diagnostic> {
        check_size(text.len() as u64).map_err(|error| Diagnostic::io("write", &self.out.join(MANIFEST), &error))?;
        self.manifest_digest = is_exact.then(|| Digest::of_bytes(text.as_bytes()));
        self.new_manifest = (!self.files.is_empty() || !survey.manifest.is_exactly(&text)).then_some(text);
        Ok(())
    }

    /// Whether there is nothing to write, not even the manifest.
    pub fn is_empty(&self) -> bool {
        self.new_manifest.is_none()
    }

    /// The digest of the new manifest, if one was printed that lists exactly the wanted files.
    pub fn manifest_digest(&self) -> Option<Digest> {
        self.manifest_digest
    }

    /// The change to report if the manifest alone is wrong. It changes with any file, and is then not worth a word.
    pub fn manifest_change(&self) -> Option<Change> {
        let reason = if self.has_manifest { Reason::Stale } else { Reason::Missing };
        let change = Change { path: MANIFEST.into(), reason, content: None, found: Found::Other };
        (self.files.is_empty() && !self.is_empty()).then_some(change)
    }

    /// The stamp of a file that the commit wrote, as it was on the stage. A file that moved by itself may have another
    /// stamp now, and is then read once more.
    pub fn stamp(&self, path: &str) -> Option<Stamp> {
        let position = self.files.binary_search_by_key(&path, |change| &change.path).ok()?;
        self.files[position].content.as_ref()?.stamp
    }

    /// What stands in the way of these changes, unless they are forced.
    pub fn objections(&self) -> Vec<Diagnostic> {
        let (taken_over, others): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|change| self.taken_over.binary_search(&change.path).is_ok());
        let mut objections = self.manifest_faults.clone();
        if !taken_over.is_empty() {
            objections.push(self.takeover_objection(&taken_over));
        }
        let of_the_user = others.iter().filter(|change| change.needs_force());
        objections.extend(of_the_user.map(|change| change.objection(change.reason, &self.out)));
        objections
    }

    fn takeover_objection(&self, files: &[&Change]) -> Diagnostic {
        let removals = files.iter().filter(|change| change.content.is_none());
        let list: String = removals.map(|change| format!("\n  {}", change.path)).collect();
        let removal = if list.is_empty() { "" } else { ", and to remove these, which the SDK no longer has:" };
        let out = self.out.display();
        Diagnostic::error(Code::InTheWay, format!("crd2pulumi wrote {} in {out}", counted(files.len(), "file")))
            .in_file(out)
            .help(format!("pass `--force` to take the folder over{removal}{list}"))
    }
}

/// The error for a file that lies behind a link.
fn link_error(survey: &Survey, path: &str) -> Diagnostic {
    let link = folders_above(path).find(|folder| survey.look(folder) == Found::Other).unwrap_or(path);
    let link = survey.out.join(link);
    let (shown, out) = (link.display(), survey.out.display());
    let message = format!("{shown} is a link that leads out of the SDK in {out}, or has an absolute target");
    Diagnostic::error(Code::InTheWay, message).in_file(link.display()).help(
        "k8sgen touches nothing outside `out`; to write a language elsewhere, give it a package of its own, \
         with that folder as `out` and `flat = true`",
    )
}
