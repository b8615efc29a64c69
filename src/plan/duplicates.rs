//! Chooses among the CRDs that define the same kind.

mod conflict;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::conflict::Conflict;
use super::origin::{self, EntryRef, Origin};
use super::select::KindFilter;
use crate::config::{PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::digest::Digest;
use crate::model::{Gvk, Text};
use crate::schema::{Entry, Schema};

/// How many lost fields a warning names.
const MOST_LOST_FIELDS: usize = 20;

/// Gives the schema of a digest. Planning reads outlines alone, so the build describes duplicates afterwards.
type SchemaOf<'a> = &'a dyn Fn(Digest) -> Arc<Schema>;

pub struct ChosenCrds {
    /// The entries of the last CRD of each kind.
    pub entries: Vec<EntryRef>,
    pub disagreements: Disagreements,
    pub twins: Twins,
    pub has_duplicates: bool,
}

/// For a chosen entry, the schemas of the earlier copies that agree with it but are not equal. They are merged with it,
/// so that an integer has 64 bits if any copy says so.
pub type Twins = FxHashMap<EntryRef, Vec<Digest>>;

/// The CRDs that differ from an earlier one of their kind.
#[derive(Default)]
pub struct Disagreements {
    pub conflicts: Vec<Conflict>,
    pub replacements: Vec<Replacement>,
}

/// A CRD that a later source defines differently.
pub struct Replacement(Duplicate);

/// Two CRDs of one kind that differ. The entries are those of the selected versions, unless one CRD has none.
struct Duplicate {
    earlier: Vec<EntryRef>,
    later: Vec<EntryRef>,
    schemas: Vec<Digest>,
}

/// Keeps the last CRD of each kind. Two that differ are a conflict within a source, and a replacement across sources.
pub fn choose(origins: &[Origin], config: &PackageConfig) -> ChosenCrds {
    let filter = &KindFilter::new(&config.selection);
    let mut by_kind: BTreeMap<_, Vec<EntryRef>> = BTreeMap::new();
    let (mut conflicts, mut replacements) = (Vec::new(), Vec::new());
    let mut has_duplicates = false;
    let mut twins = Twins::default();
    for later in all_crds(origins) {
        let Some(earlier) = by_kind.insert(group_and_kind(&later, origins), later.clone()) else { continue };
        has_duplicates = true;
        let earlier_origin = &origins[earlier[0].origin];
        let is_same_source = earlier_origin.source == origins[later[0].origin].source;
        if earlier_origin.fallback {
            continue;
        }
        pass_on_twins(&mut twins, &earlier, &later, origins);
        if are_identical(&earlier, &later, origins) {
            continue;
        }
        let is_tolerated = later[0].get(origins).crd.as_ref().is_some_and(|crd| crd.is_derived)
            && config.sources.get(earlier_origin.source).is_some_and(Source::tolerates_derived_faults);
        match Duplicate::of_selected_versions(earlier, later, origins, filter) {
            Some(duplicate) if is_same_source && !is_tolerated => conflicts.push(duplicate),
            Some(duplicate) => replacements.push(Replacement(duplicate)),
            None => {}
        }
    }
    let disagreements = Disagreements { conflicts: Conflict::group(conflicts, origins), replacements };
    ChosenCrds { entries: by_kind.into_values().flatten().collect(), disagreements, twins, has_duplicates }
}

/// Gives each entry of `later` the entry of `earlier` that agrees with it, and the twins of that one.
fn pass_on_twins(twins: &mut Twins, earlier: &[EntryRef], later: &[EntryRef], origins: &[Origin]) {
    let by_name: FxHashMap<&Text, EntryRef> = earlier.iter().map(|&entry| (&entry.get(origins).name, entry)).collect();
    for &entry in later {
        let ours = entry.get(origins);
        let Some(twin) = by_name.get(&ours.name) else { continue };
        let (mut schemas, theirs) = (twins.remove(twin).unwrap_or_default(), twin.get(origins));
        if theirs.essence == ours.essence {
            schemas.extend((theirs.digest != ours.digest).then_some(theirs.digest));
            twins.insert(entry, schemas);
        }
    }
}

/// The entries of each CRD, with the CRDs that win last. The first entry of a CRD is never a list kind.
///
/// A derived CRD is left out if there is a real one of its kind.
fn all_crds(origins: &[Origin]) -> Vec<Vec<EntryRef>> {
    let mut crds: Vec<Vec<EntryRef>> = Vec::new();
    for origin in origin::in_order_of_precedence(origins) {
        crds.extend(origins[origin].outline.crds().map(|run| run.map(|entry| EntryRef { origin, entry }).collect()));
    }
    let is_real = |crd: &[EntryRef]| crd[0].get(origins).crd.as_ref().is_some_and(|crd| !crd.is_derived);
    let real_kinds: FxHashSet<_> =
        crds.iter().filter(|crd| is_real(crd)).map(|crd| group_and_kind(crd, origins)).collect();
    crds.retain(|crd| is_real(crd) || !real_kinds.contains(&group_and_kind(crd, origins)));
    crds
}

fn group_and_kind<'a>(crd: &[EntryRef], origins: &[Origin<'a>]) -> Option<(&'a Text, &'a Text)> {
    crd[0].get(origins).gvk.as_ref().map(|gvk| (&gvk.group, &gvk.kind))
}

fn are_identical(earlier: &[EntryRef], later: &[EntryRef], origins: &[Origin]) -> bool {
    let content = |entry: &EntryRef| entry.get(origins).content();
    earlier.iter().map(content).eq(later.iter().map(content))
}

impl Duplicate {
    /// There is none if the two differ only in what the selection leaves out.
    fn of_selected_versions(
        earlier: Vec<EntryRef>,
        later: Vec<EntryRef>,
        origins: &[Origin],
        filter: &KindFilter,
    ) -> Option<Self> {
        let is_selected = |entry: &EntryRef| match entry.get(origins) {
            Entry { gvk: Some(gvk), crd: Some(crd), .. } => {
                !filter.leaves_out(&Gvk { kind: crd.kind.clone(), ..gvk.clone() })
            }
            _ => false,
        };
        let selected = [&earlier, &later].map(|crd| crd.iter().copied().filter(is_selected).collect::<Vec<_>>());
        if are_identical(&selected[0], &selected[1], origins) {
            return None;
        }
        let [earlier, later] = if selected.iter().any(Vec::is_empty) { [earlier, later] } else { selected };
        let schemas = earlier.iter().chain(&later).map(|entry| entry.get(origins).digest).collect();
        Some(Self { earlier, later, schemas })
    }
}

impl Disagreements {
    /// The digests of the schemas that [`Self::describe`] asks for.
    pub fn schemas(&self) -> Vec<Digest> {
        let replaced = self.replacements.iter().flat_map(|Replacement(duplicate)| duplicate.schemas.iter().copied());
        self.conflicts.iter().flat_map(Conflict::schemas).chain(replaced).collect()
    }

    /// An error for each source that disagrees with itself, and a warning for each replacement.
    pub fn describe(&self, origins: &[Origin], schema: SchemaOf) -> Vec<Diagnostic> {
        let errors = self.conflicts.iter().map(|conflict| conflict.describe(origins, schema));
        errors.chain(self.replacements.iter().map(|replacement| replacement.describe(origins, schema))).collect()
    }
}

impl Replacement {
    /// The warning, which names the fields that the later CRD lacks.
    fn describe(&self, origins: &[Origin], schema: SchemaOf) -> Diagnostic {
        let Self(Duplicate { earlier, later, .. }) = self;
        let lost = lost_fields(earlier, later, origins, schema);
        let loss = if lost.is_empty() {
            "no field is lost".into()
        } else {
            format!("lost: {}", listed(&lost, MOST_LOST_FIELDS))
        };
        let (earlier, later) = (earlier[0], later[0]);
        let (name, position) = (crd_name(earlier.get(origins)), file_and_line(earlier, origins));
        Diagnostic::warning(
            Code::DuplicateKind,
            format!("{name} replaces a different definition in {position}; {loss}"),
        )
        .in_file(origins[later.origin].file)
        .on_line(later.get(origins).line)
        .help("the later source wins: reorder the sources, or drop one of the two")
    }
}

/// The versions and fields that the CRD `ours` has, and `theirs` lacks.
fn lost_fields(ours: &[EntryRef], theirs: &[EntryRef], origins: &[Origin], schema: SchemaOf) -> Vec<String> {
    let mut lost = Vec::new();
    for entry in ours {
        let Entry { name, digest, gvk: Some(gvk), crd: Some(crd), .. } = entry.get(origins) else { continue };
        if crd.is_list {
            continue;
        }
        match theirs.iter().map(|other| other.get(origins)).find(|other| other.name == *name) {
            None => lost.push(format!("all of {}", gvk.version)),
            Some(other) => {
                let paths = schema(*digest).fields_missing_from(&schema(other.digest));
                lost.extend(paths.iter().map(|path| format!("{} of {}", &path[1..], gvk.version)));
            }
        }
    }
    lost
}

/// A name such as `Widget.example.com`.
fn crd_name(entry: &Entry) -> String {
    entry.gvk.as_ref().map(|gvk| format!("{}.{}", gvk.kind, gvk.group)).unwrap_or_default()
}

fn file_and_line(entry: EntryRef, origins: &[Origin]) -> String {
    format!("{}:{}", origins[entry.origin].file, entry.get(origins).line)
}
