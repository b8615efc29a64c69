//! Narrows a diff to the changes that touch some objects, and validates those objects against the new schemas.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::diff::PackageDiff;
use super::validate::{Catalog, Checked, Manifests, Mention, Report, Resource, with_large_stacks};
use crate::build::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::diff::{Change, Diff, Severity};
use crate::model::Gvk;
use crate::progress::Progress;
use crate::validate::Impact;

/// The objects of `--used-by`.
pub struct UsedBy(Manifests);

/// What a diff has lost by being narrowed, and whom the rest concerns.
pub struct Usage {
    /// The uses of each change that is left, in the order of the changes.
    pub uses: Vec<Vec<Use>>,
    /// The changes that touch no object.
    pub unused: Diff,
}

pub struct Use {
    pub resource: Resource,
    /// The position among the change's places of the one that the object has.
    pub place: usize,
    /// The value that the change touches, such as `spec.containers[1].image`.
    pub path: String,
    /// It is not certain if it depends on an unknown or secret value.
    pub is_certain: bool,
}

type Impacts<'a> = BTreeMap<Gvk, Vec<(Mention<'a>, Impact<'a>)>>;

impl UsedBy {
    /// There is none without paths. An object that cannot be read is an error, since any change might touch it.
    pub fn read(paths: &[PathBuf]) -> Result<Option<Self>, Vec<Diagnostic>> {
        if paths.is_empty() {
            return Ok(None);
        }
        let manifests = Manifests::read(paths);
        if manifests.diagnostics.iter().any(Diagnostic::is_error) {
            Err(manifests.diagnostics)
        } else {
            Ok(Some(Self(manifests)))
        }
    }

    /// `new` are the builders of the packages as they are after the change.
    pub(super) fn narrow(
        &self,
        diffs: Vec<&mut PackageDiff>,
        new: &[Builder],
        progress: &Progress,
    ) -> Result<Report, Vec<Diagnostic>> {
        let catalog = Catalog::read(new.iter().map(|builder| (builder.config(), builder.sources())), None, progress)?;
        let checked = with_large_stacks(|| Checked::new(&self.0, catalog.after_upgrade()));
        let mut impacts = Impacts::new();
        for (gvk, mention, impact) in checked.impacts() {
            impacts.entry(gvk).or_default().push((mention, impact));
        }
        diffs.into_iter().for_each(|package| package.usage = Some(narrow(&mut package.diff, &impacts)));

        let mut report = checked.into_report();
        // Most programs have kinds of other sources too. The summary still counts them.
        report.diagnostics.retain(|warning| warning.code != Code::UnknownKind);
        Ok(report)
    }
}

fn narrow(diff: &mut Diff, impacts: &Impacts) -> Usage {
    let has_program = impacts.values().flatten().any(|(mention, _)| mention.object.declaration.is_some());
    let mut usage = Usage { uses: Vec::new(), unused: std::mem::take(diff) };
    for change in std::mem::take(&mut usage.unused.changes) {
        let uses = uses_of(&change, impacts);
        // A change of the package itself, such as its name, concerns every program.
        if !uses.is_empty() || change.places.is_empty() && has_program {
            diff.changes.push(change);
            usage.uses.push(uses);
        } else {
            usage.unused.changes.push(change);
        }
    }
    usage
}

fn uses_of(change: &Change, impacts: &Impacts) -> Vec<Use> {
    let mut uses = Vec::new();
    for (position, place) in change.places.iter().enumerate() {
        for (mention, impact) in impacts.get(&place.gvk).into_iter().flatten() {
            let touches = impact.touches(change.rule, &place.path).into_iter();
            let touches = touches.filter(|touch| touch.is_certain || change.severity != Severity::Compatible);
            uses.extend(touches.map(|touch| Use {
                resource: Resource::at(*mention, touch.line),
                place: position,
                path: touch.path,
                is_certain: touch.is_certain,
            }));
        }
    }
    uses.sort_by(|left, right| left.key().cmp(&right.key()));
    uses.dedup_by(|left, right| left.key() == right.key());
    uses
}

impl Use {
    fn key(&self) -> (&str, u32, &str, &str) {
        (&self.resource.file, self.resource.line, &self.resource.title, &self.path)
    }
}

impl Usage {
    /// Whether a breaking change of the narrowed `diff` surely touches an object.
    pub fn breaks(&self, diff: &Diff) -> bool {
        let is_certain = |uses: &[Use]| uses.is_empty() || uses.iter().any(|each| each.is_certain);
        diff.changes
            .iter()
            .zip(&self.uses)
            .any(|(change, uses)| change.severity == Severity::Breaking && is_certain(uses))
    }
}
