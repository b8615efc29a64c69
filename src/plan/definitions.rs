//! The definitions of all inputs. The entries of one name in several specs make one definition.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declaration::InlineSchema;
use super::origin::{self, EntryRef, Origin};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::model::{Gvk, Package, Text, Variant};
use crate::schema::{CrdVersion, Edge, Entry, LIST_META, OBJECT_META, RootType, is_builtin};

/// How the names of the definitions of the `meta` group start.
pub const META_PREFIX: &str = "io.k8s.apimachinery.pkg.apis.meta.";

/// The built-in kinds that are requests or views, which the API server does not store.
const NOT_RESOURCES: [&str; 5] = ["Scale", "TokenRequest", "Eviction", "ComponentStatus", "ComponentStatusList"];

/// Whether a package takes this definition from the official SDK.
pub fn is_upstream(name: &str, package: &Package) -> bool {
    !package.builtin && (name == OBJECT_META || name == LIST_META)
}

/// All definitions, sorted by name. The rest of planning refers to them by their positions.
pub struct DefinitionTable<'a> {
    all: Vec<Definition<'a>>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> DefinitionTable<'a> {
    /// Gathers the entries of all specs, and those of the CRDs that were chosen.
    pub fn new(origins: &[Origin<'a>], crds: &[EntryRef]) -> Self {
        let mut of_specs: FxHashMap<&str, Vec<EntryRef>> = FxHashMap::default();
        for origin in origin::in_order_of_precedence(origins) {
            for (position, entry) in origins[origin].outline.entries.iter().enumerate() {
                if entry.crd.is_none() {
                    of_specs.entry(&entry.name).or_default().push(EntryRef { origin, entry: position });
                }
            }
        }
        let entry_lists = of_specs.into_values().chain(crds.iter().map(|&entry| vec![entry]));
        let mut all: Vec<Definition> = entry_lists.map(|entries| Definition::new(entries, origins)).collect();
        all.sort_unstable_by_key(|definition| (definition.name, definition.crd().is_some()));
        keep_one_resource_per_kind(&mut all);
        let positions = all.iter().enumerate().map(|(position, definition)| (&**definition.name, position)).collect();
        Self { all, positions }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }
}

impl<'a> std::ops::Deref for DefinitionTable<'a> {
    type Target = [Definition<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

/// An API server publishes its CRDs in its spec too, with less detail, so the CRD wins.
fn keep_one_resource_per_kind(all: &mut [Definition]) {
    let from_crds = all.iter().filter(|definition| definition.crd().is_some());
    let mut seen: FxHashSet<Gvk> = from_crds.filter_map(|definition| definition.gvk.clone()).collect();
    for definition in all.iter_mut().filter(|definition| definition.crd().is_none()) {
        if definition.resource().is_some_and(|(gvk, _)| !seen.insert(gvk.clone())) {
            definition.variant = None;
        }
    }
}

pub struct Definition<'a> {
    pub name: &'a Text,
    pub builtin: bool,
    /// The entries to merge, in order. There is at least one.
    pub entries: Vec<EntryRef>,
    pub gvk: Option<Gvk>,
    /// `Plain` or `List` if the definition is a resource.
    pub variant: Option<Variant>,
    pub edges: Vec<&'a Edge>,
    /// The schema of the last entry, if no entry has fields.
    pub inline: Option<InlineSchema>,
    pub preserves_unknown_fields: bool,
    last: &'a Entry,
    /// The file of the last entry.
    file: &'a str,
}

impl<'a> Definition<'a> {
    fn new(entries: Vec<EntryRef>, origins: &[Origin<'a>]) -> Self {
        let all: Vec<&Entry> = entries.iter().map(|entry| entry.get(origins)).collect();
        let last = all[all.len() - 1];
        let mut gvk = all.iter().rev().find_map(|entry| entry.gvk.clone());
        if let Some(gvk) = gvk.as_mut().filter(|_| last.name.starts_with(META_PREFIX)) {
            gvk.group = "meta".into();
        }
        let inline = last.inline.clone().filter(|_| all.iter().all(|entry| entry.inline.is_some()));
        let mut definition = Self {
            name: &last.name,
            builtin: is_builtin(&last.name),
            gvk,
            variant: None,
            edges: merge_edges(&all),
            inline: inline.map(|schema| InlineSchema { digest: Digest::of(&schema), schema }),
            preserves_unknown_fields: all.iter().any(|entry| entry.preserves_unknown_fields),
            last,
            file: origins[entries[entries.len() - 1].origin].file,
            entries,
        };
        definition.variant = definition.resource_variant();
        definition
    }

    fn resource_variant(&self) -> Option<Variant> {
        let Gvk { group, kind, .. } = self.gvk.as_ref()?;
        let is_metadata =
            |edge: &&Edge| &*edge.property == "metadata" && [OBJECT_META, LIST_META].contains(&&*edge.target);
        let is_transient =
            NOT_RESOURCES.contains(&&**kind) || kind.ends_with("Review") || &**group == "internal.apiserver.k8s.io";
        if !self.edges.iter().any(is_metadata) || self.builtin && is_transient {
            return None;
        }
        let is_list = match self.crd() {
            Some(crd) => crd.is_list,
            None => kind.ends_with("List") && self.last.has_items,
        };
        Some(if is_list { Variant::List } else { Variant::Plain })
    }

    pub fn crd(&self) -> Option<&'a CrdVersion> {
        self.last.crd.as_ref()
    }

    pub fn root_type(&self) -> Option<&'a RootType> {
        self.last.root_type.as_ref()
    }

    pub fn resource(&self) -> Option<(&Gvk, Variant)> {
        self.gvk.as_ref().zip(self.variant)
    }

    /// The kind of a resource, or for a list the kind of its items.
    pub fn item_kind(&self) -> Option<&str> {
        let (gvk, variant) = self.resource()?;
        Some(match self.crd() {
            Some(crd) => &crd.kind,
            None if variant == Variant::List => gvk.kind.strip_suffix("List")?,
            None => &gvk.kind,
        })
    }

    /// Whether this is a resource of the built-in API. Other specs have `meta`'s `Status` too, so that does not count.
    pub fn is_builtin_kind(&self) -> bool {
        self.builtin && self.variant.is_some() && !self.name.starts_with(META_PREFIX)
    }

    /// The kind of a resource, and of any other definition the end of its name: `PodSpec`.
    pub fn short_name(&self) -> &str {
        match self.resource() {
            Some((gvk, _)) => &gvk.kind,
            None => self.name.rsplit('.').next().unwrap_or_default(),
        }
    }

    /// The package and the version that the name gives: `io.k8s.api.core` and `v1` for `io.k8s.api.core.v1.PodSpec`.
    pub fn package_and_version(&self) -> Option<(&'a str, &'a str)> {
        self.name.rsplit_once('.')?.0.rsplit_once('.')
    }

    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.in_file(self.file).on_line(self.last.line)
    }
}

/// The edges of each property are those of the last entry that has any for it.
fn merge_edges<'a>(entries: &[&'a Entry]) -> Vec<&'a Edge> {
    if let [only] = entries {
        return only.edges.iter().collect();
    }
    let mut edges = Vec::new();
    let mut overridden: FxHashSet<&Text> = FxHashSet::default();
    for entry in entries.iter().rev() {
        edges.extend(entry.edges.iter().rev().filter(|edge| !overridden.contains(&edge.property)));
        overridden.extend(entry.edges.iter().map(|edge| &edge.property));
    }
    edges.reverse();
    edges
}
