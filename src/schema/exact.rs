//! Schemas with all that decides whether a value is valid, and nothing else.
//!
//! [`Schema`](super::Schema) keeps what an SDK needs, and merges `oneOf` and its kin away. So validation reads the
//! files again, and a build never pays for it. Faults are passed over here, since [`Document`] reports them.

mod chart;
mod derived;
mod json_schema;
mod keywords;
mod spec;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::chart::{ExactChart, Subchart};
use super::data::{self, Data};
use super::tree::Node;
use super::{Document, builtin, kro, patch, xrd};
use crate::model::{Gvk, Number, Text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExactSchema {
    pub types: Types,
    pub nullable: bool,
    pub format: Option<Text>,
    /// The name of the definition that stands for this schema. A CRD has no references.
    pub reference: Option<Text>,
    /// Sorted by name.
    pub properties: Vec<(Text, ExactSchema)>,
    pub other_properties: OtherProperties,
    pub items: Option<Box<ExactSchema>>,
    pub required: Vec<Text>,
    pub default: Option<Box<Data>>,
    pub preserves_unknown_fields: bool,
    pub is_embedded_resource: bool,
    pub keywords: Vec<Keyword>,
    pub rules: Vec<ValidationRule>,
}

/// A set of JSON types. The empty one allows any value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Types(u8);

/// What `additionalProperties` says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum OtherProperties {
    #[default]
    Unspecified,
    Forbidden,
    Allowed(Box<ExactSchema>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Keyword {
    Enum(Vec<Data>),
    Minimum {
        bound: Number,
        is_exclusive: bool,
    },
    Maximum {
        bound: Number,
        is_exclusive: bool,
    },
    MultipleOf(Number),
    MinLength(u64),
    MaxLength(u64),
    Pattern(Text),
    MinItems(u64),
    MaxItems(u64),
    MinProperties(u64),
    MaxProperties(u64),
    /// `x-kubernetes-list-type: set`.
    Set,
    /// `x-kubernetes-list-type: map`, with its keys.
    KeyedList(Vec<Text>),
    AllOf(Vec<ExactSchema>),
    AnyOf(Vec<ExactSchema>),
    OneOf(Vec<ExactSchema>),
    Not(Box<ExactSchema>),
    // The others are those of JSON Schema, which only charts have.
    /// `if`, `then` and `else`.
    Conditional(Box<[ExactSchema; 3]>),
    PatternProperties(Vec<(Text, ExactSchema)>),
    PropertyNames(Box<ExactSchema>),
    /// A keyword or a reference that k8sgen does not follow.
    Unsupported(Text),
}

/// An item of `x-kubernetes-validations`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ValidationRule {
    pub expression: Text,
    pub message: Option<Text>,
    pub message_expression: Option<Text>,
    /// The field below the value that a failure is about, such as `.ports` or `['a.b']`.
    pub field_path: Option<Text>,
    /// Whether the rule runs without an old object too.
    pub has_optional_old_self: bool,
}

/// One version of a kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExactKind {
    pub schema: ExactSchema,
    /// What only a CRD says. A kind of a spec has none.
    pub crd: Option<CrdSettings>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CrdSettings {
    pub is_namespaced: bool,
    /// Whether any field may be anywhere, as in `v1beta1`.
    pub keeps_unknown_fields: bool,
    /// Whether `status` is a subresource, which a create cannot set.
    pub has_status_subresource: bool,
    /// The paths to the numbers of replicas that the `scale` subresource reads, such as `.spec.replicas`.
    pub replica_paths: Vec<Text>,
}

pub type Definitions = BTreeMap<Text, ExactSchema>;

/// The kinds of one file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ExactDocument {
    pub kinds: BTreeMap<Gvk, ExactKind>,
    pub definitions: Definitions,
}

impl Types {
    pub const ANY: Self = Self(0);
    pub const ARRAY: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const NUMBER: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const STRING: Self = Self(32);
    pub const NULL: Self = Self(64);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two have a type in common.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }
}

impl ExactSchema {
    pub fn of(types: Types) -> Self {
        Self { types, ..Self::default() }
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        self.position(name).ok().map(|index| &self.properties[index].1)
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.properties.binary_search_by(|(key, _)| (**key).cmp(name))
    }

    /// The schema of the value of a key, be it a property or a key of a map.
    pub fn of_key(&self, key: &str) -> Option<&Self> {
        match (self.property(key), &self.other_properties) {
            (None, OtherProperties::Allowed(values)) => Some(values),
            (property, _) => property,
        }
    }

    /// The schema of an object's `metadata`, as far as the server's decoder holds to it.
    pub fn of_metadata() -> Self {
        spec::object_meta()
    }
}

impl ExactDocument {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut document = Self::default();
        let mut derived = derived::Sources::default();
        if let Ok(text) = data::decode_lines(bytes) {
            let _ = data::for_each_document(&text, |object| document.read_object(object, &mut derived));
        }
        if derived.exist {
            derived.add_kinds(&Document::parse(bytes), &mut document);
        }
        document
    }

    pub fn builtin() -> Self {
        Self::parse(builtin::SPEC)
    }

    fn read_object(&mut self, object: &Node, derived: &mut derived::Sources) {
        let items = object.get("items").and_then(Node::items).unwrap_or_default();
        match (object.text_of("kind"), object.items()) {
            (Some("CustomResourceDefinition"), _) => self.read_crd(object),
            (Some("CustomResourceDefinitionList"), _) => items.iter().for_each(|item| self.read_crd(item)),
            (Some(xrd::KIND), _) => derived.add_xrd(object),
            (Some(kro::KIND), _) => derived.exist = true,
            (Some("List"), _) => items.iter().for_each(|item| self.read_object(item, derived)),
            (Some(_), _) => {}
            (None, Some(objects)) => objects.iter().for_each(|item| self.read_object(item, derived)),
            (None, None) => spec::read(object, self),
        }
    }

    fn read_crd(&mut self, crd: &Node) {
        let Some(spec) = crd.get("spec").filter(|_| !patch::is_patch(crd)) else { return };
        let kind = spec.get("names").and_then(|names| names.text_of("kind"));
        let Some((group, kind)) = spec.text_of("group").zip(kind) else { return };
        let is_v1beta1 = crd.text_of("apiVersion") == Some("apiextensions.k8s.io/v1beta1");

        let listed = spec.get("versions").and_then(Node::items).unwrap_or_default();
        let mut versions: Vec<_> = listed.iter().map(|version| (version.text_of("name"), version)).collect();
        if versions.is_empty() {
            versions.push((spec.text_of("version"), spec));
        }
        for (name, version) in versions {
            let Some(name) = name else { continue };
            // In `v1beta1`, the versions may share a schema and subresources.
            let schema = version.get("schema").or(spec.get("validation")).and_then(|each| each.get("openAPIV3Schema"));
            let subresources = version.get("subresources").or(spec.get("subresources"));
            let scale = subresources.and_then(|all| all.get("scale"));
            let replica_paths = ["specReplicasPath", "statusReplicasPath"].map(|key| scale?.text_of(key));
            let keeps_unknown_fields = spec.get("preserveUnknownFields").and_then(Node::boolean).unwrap_or(is_v1beta1);
            let settings = CrdSettings {
                is_namespaced: spec.text_of("scope") != Some("Cluster"),
                keeps_unknown_fields: keeps_unknown_fields || schema.is_none(),
                has_status_subresource: subresources.is_some_and(|all| all.get("status").is_some()),
                replica_paths: replica_paths.into_iter().flatten().map(Text::from).collect(),
            };
            let schema = schema.map(keywords::read).unwrap_or_default();
            self.kinds.insert(Gvk::new(group, name, kind), ExactKind { schema, crd: Some(settings) });
        }
    }
}
