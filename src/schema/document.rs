//! What one input file holds: its definitions, and an outline of them from which a build is planned.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{JsonType, Lookalike, Schema};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::model::{Constraints, Gvk, Limit, Text};

pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
pub const LIST_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta";

/// Whether a definition is part of Kubernetes itself. CRDs in groups under `k8s.io` are not.
pub fn is_builtin(definition: &str) -> bool {
    let project = definition.strip_prefix("io.k8s.").and_then(|rest| rest.split('.').next());
    matches!(project, Some("api" | "apimachinery" | "apiextensions-apiserver" | "kube-aggregator"))
}

#[derive(Debug, Default)]
pub struct Document {
    pub outline: Outline,
    /// The schema of each entry of the outline.
    pub schemas: Vec<Arc<Schema>>,
}

/// What planning needs to know of a document. It names no file, since it is cached by the file's content.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub entries: Vec<Entry>,
    /// The digest of the entries without their lines and their own digests. Most edits leave it as it is.
    pub structure: Digest,
    /// The digest of the entries' own digests.
    pub content: Digest,
    pub diagnostics: Vec<Diagnostic>,
    /// The diagnostics that concern only certain kinds, in order.
    pub scopes: Vec<DiagnosticScope>,
    /// Whether the file has faults, but no sign of a schema. In a folder it is then no input.
    pub is_unrelated: bool,
    /// Whether the file has an XRD or a ResourceGraphDefinition, be it a faulty one.
    pub has_derived: bool,
    /// What the file is, if it defines no kind.
    pub lookalike: Option<Lookalike>,
    /// For a [bundle](super::bundle), the digests of its pieces, which are documents themselves and hold its schemas.
    pub pieces: Vec<Digest>,
    /// For a bundle and for a piece, the number of its line breaks.
    pub lines: u32,
}

/// Diagnostics that count only if a package has one of these kinds.
#[derive(Debug, Serialize, Deserialize)]
pub struct DiagnosticScope {
    /// Their positions among the diagnostics of the outline.
    pub diagnostics: Range<usize>,
    /// The version is empty for a CRD that has none that can be read.
    pub kinds: Vec<Gvk>,
}

/// A definition of a spec. A CRD gives two for each version, as it does in an API server: the kind and its list.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub name: Text,
    pub line: u32,
    /// The digest of the whole schema.
    pub digest: Digest,
    /// The digest of the schema without the messages of its CEL rules, and without `format: int64`. Two CRDs that agree
    /// in this do not conflict.
    pub essence: Digest,
    pub gvk: Option<Gvk>,
    pub crd: Option<CrdVersion>,
    pub root_type: Option<RootType>,
    pub edges: Vec<Edge>,
    /// Whether the schema has a property `items` that is an array.
    pub has_items: bool,
    pub preserves_unknown_fields: bool,
    /// The schema itself if it has no fields, since a field that refers to it then takes its type.
    pub inline: Option<Arc<Schema>>,
}

/// What a CRD says of one of its versions, beside the schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CrdVersion {
    /// A number that the entries of one CRD share, to tell apart two CRDs of a file that define the same kind.
    pub ordinal: u32,
    /// The CRD's kind, also in the entry of its list.
    pub kind: Text,
    /// Whether the entry is that of the list kind.
    pub is_list: bool,
    /// Whether k8sgen derived the CRD from an object of Crossplane or kro. A real CRD of the same kind wins.
    pub is_derived: bool,
    pub served: bool,
    pub deprecation: Option<Text>,
}

/// Marks a definition that the SDK has as a type even if no resource refers to it, and gives its module.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct RootType {
    pub group: Text,
    pub version: Text,
    pub has_patch_variant: bool,
}

/// A `$ref` somewhere below a property.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub property: Text,
    pub target: Text,
    /// Whether the target is the type of a field or of a list's items. Only there does a Patch variant refer to the
    /// target's Patch variant: the values of a map and the members of a union keep the plain type.
    pub direct: bool,
}

impl Outline {
    /// The diagnostics, but for those that concern only kinds which are left out.
    pub fn diagnostics_without(&self, is_left_out: impl Fn(&Gvk) -> bool) -> Vec<&Diagnostic> {
        let mut kept: Vec<Option<&Diagnostic>> = self.diagnostics.iter().map(Some).collect();
        for scope in self.scopes.iter().filter(|scope| scope.kinds.iter().all(&is_left_out)) {
            kept[scope.diagnostics.clone()].fill(None);
        }
        kept.into_iter().flatten().collect()
    }

    /// The positions of the entries of each CRD. The first entry of a CRD is never a list kind.
    pub fn crds(&self) -> impl Iterator<Item = Range<usize>> {
        let ordinal = |entry: &Entry| entry.crd.as_ref().map(|crd| crd.ordinal);
        let mut end = 0;
        self.entries.chunk_by(move |left, right| ordinal(left) == ordinal(right)).filter_map(move |run| {
            end += run.len();
            run[0].crd.is_some().then(|| end - run.len()..end)
        })
    }
}

impl Entry {
    /// Two CRDs are identical if their entries agree in this.
    pub fn content(&self) -> impl PartialEq + std::hash::Hash {
        (&self.gvk, self.essence, self.crd.as_ref().map(|crd| (crd.served, &crd.deprecation)))
    }
}

impl Document {
    pub(super) fn define(&mut self, name: Text, line: u32, gvk: Option<Gvk>, crd: Option<CrdVersion>, schema: Schema) {
        let schema = Arc::new(schema);
        let is_inline = is_inline(&name, &schema);
        let mut entry = Entry {
            line: 0,
            digest: Digest::default(),
            essence: Digest::default(),
            gvk,
            crd,
            root_type: root_type(&name),
            edges: edges(&schema, is_inline),
            has_items: schema.property("items").is_some_and(|items| items.json_type == Some(JsonType::Array)),
            preserves_unknown_fields: schema.preserves_unknown_fields,
            inline: is_inline.then(|| schema.clone()),
            name,
        };
        // The entry is hashed before it has its line and its digests, so the structure covers every other field.
        self.outline.structure = Digest::of(&(self.outline.structure, &entry));

        entry.line = line;
        entry.essence = Digest::of(without_widths(&schema).as_ref().unwrap_or(&schema));
        let mut details = Details::default();
        details.collect(&schema);
        entry.digest = Digest::of(&(entry.essence, details));

        self.outline.content = self.outline.content.followed_by(entry.digest);
        self.outline.entries.push(entry);
        self.schemas.push(schema);
    }
}

fn is_inline(name: &str, schema: &Schema) -> bool {
    // The official SDKs give a name to a struct of the built-in API that has no fields yet.
    let is_builtin_struct =
        name.starts_with("io.k8s.api.") && schema.json_type == Some(JsonType::Object) && schema.element.is_none();
    !schema.has_fields() && !is_builtin_struct
}

/// `CustomResource` needs these two types, and so does any package of CRDs that is used beside the built-in API.
fn root_type(name: &str) -> Option<RootType> {
    let has_patch_variant = match name {
        OBJECT_META => true,
        LIST_META => false,
        _ => return None,
    };
    Some(RootType { group: "meta".into(), version: "v1".into(), has_patch_variant })
}

fn edges(schema: &Schema, is_inline: bool) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (property, schema) in &schema.properties {
        collect_edges(property, schema, true, &mut edges);
    }
    if is_inline {
        collect_edges(&Text::new(), schema, false, &mut edges);
    }
    edges
}

fn collect_edges(property: &Text, schema: &Schema, direct: bool, edges: &mut Vec<Edge>) {
    if let Some(target) = &schema.reference {
        return edges.push(Edge { property: property.clone(), target: target.clone(), direct });
    }
    for (_, field) in &schema.properties {
        collect_edges(property, field, true, edges);
    }
    if let Some(element) = &schema.element {
        collect_edges(property, element, direct && schema.json_type == Some(JsonType::Array), edges);
    }
    for alternative in &schema.alternatives {
        collect_edges(property, alternative, false, edges);
    }
}

/// A copy that has no `format: int64`, if the schema has one. Alternatives keep no constraints.
fn without_widths(schema: &Schema) -> Option<Schema> {
    let mut copy: Option<Schema> = None;
    if let Some(constraints) = schema.constraints.as_deref().filter(|constraints| constraints.is_int64) {
        copy.insert(schema.clone()).constraints = Constraints { is_int64: false, ..constraints.clone() }.shared();
    }
    for (position, (_, property)) in schema.properties.iter().enumerate() {
        if let Some(property) = without_widths(property) {
            copy.get_or_insert_with(|| schema.clone()).properties[position].1 = Arc::new(property);
        }
    }
    if let Some(element) = schema.element.as_deref().and_then(without_widths) {
        copy.get_or_insert_with(|| schema.clone()).element = Some(Arc::new(element));
    }
    copy
}

/// What [`Entry::essence`] leaves out.
#[derive(Default, Hash)]
struct Details<'a> {
    messages: Vec<&'a Option<Text>>,
    /// For each schema, from the root down, whether its format is `int64`.
    widths: Vec<bool>,
}

impl<'a> Details<'a> {
    fn collect(&mut self, schema: &'a Schema) {
        self.widths.push(schema.constraints.as_ref().is_some_and(|constraints| constraints.is_int64));
        for limit in schema.constraints.iter().flat_map(|constraints| &constraints.limits) {
            if let Limit::Rule(rule) = limit {
                self.messages.push(&rule.message);
            }
        }
        for child in schema.properties.iter().map(|(_, property)| property).chain(&schema.element) {
            self.collect(child);
        }
        for alternative in &schema.alternatives {
            self.collect(alternative);
        }
    }
}
