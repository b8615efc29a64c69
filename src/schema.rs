//! Bytes to schemas: OpenAPI specs and CRDs, in JSON or YAML, become one sort of [`Document`].
//!
//! [`text`] decodes the bytes, and [`json`] or [`yaml`] makes a [`tree`] of them. [`parse`] hands each object of the
//! tree to its reader, [`crd`] or [`openapi`], and both read their schemas with [`keywords`]. The readers [`xrd`] and
//! [`kro`] derive the CRDs that Crossplane and kro would make of their objects.

pub mod builtin;
pub mod bundle;
pub mod chart;
mod crd;
pub mod data;
mod difference;
mod document;
pub mod exact;
mod header;
mod json;
mod keywords;
mod kro;
pub mod limits;
mod lookalike;
mod merge;
mod openapi;
mod packed;
mod parse;
mod patch;
mod reader;
mod scalar;
mod sharing;
mod signs;
mod sniff;
mod text;
mod tree;
mod unquoted;
mod values;
mod xrd;
mod yaml;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::document::{CrdVersion, Document, Edge, Entry, LIST_META, OBJECT_META, Outline, RootType, is_builtin};
pub use self::lookalike::Lookalike;
pub use self::packed::PackedSchemas;
pub use self::signs::may_hold_schema;
pub use self::text::{decode, is_gzipped, normalize, too_large};
pub use self::values::parse_values;
#[cfg(fuzzing)]
pub use self::yaml::assert_paths_agree;
use crate::model::{Constraints, Json, Limit, LiteralSet, Text};

/// The kinds of the objects that define other kinds. A text that holds none of these words has no such object.
pub const DEFINING_KINDS: [&str; 3] = ["CustomResourceDefinition", xrd::KIND, kro::KIND];

/// The part of an OpenAPI schema that k8sgen uses. It holds no positions, so moving text changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schema {
    pub json_type: Option<JsonType>,
    pub description: Option<Text>,
    /// The name of the definition that `$ref` points to.
    pub reference: Option<Text>,
    /// The properties, sorted by name.
    pub properties: Vec<(Text, Arc<Schema>)>,
    /// The required names, sorted. When specs are merged, an empty list overrides an earlier one and `None` does not.
    pub required: Option<Box<[Text]>>,
    /// The items of an array, or the values of a map.
    pub element: Option<Arc<Schema>>,
    /// The members of a `oneOf` or `anyOf` that give a type, where the schema itself gives none.
    pub alternatives: Box<[Schema]>,
    /// The values of its `enum`. Those that are no set of literals are among the constraints.
    pub values: Option<LiteralSet>,
    pub constraints: Option<Arc<Constraints>>,
    pub nullable: bool,
    pub preserves_unknown_fields: bool,
}

/// The `type` of a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum JsonType {
    Array,
    Boolean,
    Integer,
    IntOrString,
    Number,
    Object,
    String,
}

impl Schema {
    fn of(json_type: JsonType) -> Self {
        Self { json_type: Some(json_type), ..Self::default() }
    }

    fn referring_to(definition: &str) -> Self {
        Self { reference: Some(definition.into()), ..Self::default() }
    }

    fn described(self, description: &str) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    fn array_of(item: Schema) -> Self {
        Self { element: Some(Arc::new(item)), ..Self::of(JsonType::Array) }
    }

    fn map_of(value: Schema) -> Self {
        Self { element: Some(Arc::new(value)), ..Self::of(JsonType::Object) }
    }

    /// An object whose fields are all strings.
    fn of_strings(required: &[&str], optional: &[&str]) -> Self {
        let fields = required.iter().chain(optional).map(|&name| (name, Self::of(JsonType::String)));
        Self::of(JsonType::Object).with_properties(fields).requiring(required)
    }

    /// Adds properties, or replaces those of the same names.
    fn with_properties<'a>(mut self, properties: impl IntoIterator<Item = (&'a str, Schema)>) -> Self {
        self.properties.extend(properties.into_iter().map(|(name, schema)| (name.into(), Arc::new(schema))));
        self.with_sorted_properties()
    }

    fn requiring(self, names: &[&str]) -> Self {
        let required = merge::sorted(names.iter().map(|&name| name.into()).collect());
        Self { required: Some(required).filter(|names| !names.is_empty()), ..self }
    }

    fn set_default(&mut self, default: Json) {
        Arc::make_mut(self.constraints.get_or_insert_default()).default = Some(default);
    }

    fn add_limits(&mut self, limits: impl IntoIterator<Item = Limit>) {
        let constraints = Arc::make_mut(self.constraints.get_or_insert_default());
        constraints.limits = constraints.limits.iter().cloned().chain(limits).collect();
        constraints.limits.sort();
    }

    pub fn property(&self, name: &str) -> Option<&Arc<Schema>> {
        self.position(name).ok().map(|index| &self.properties[index].1)
    }

    fn set_property(&mut self, name: &str, schema: Schema) {
        match self.position(name) {
            Ok(index) => self.properties[index].1 = Arc::new(schema),
            Err(index) => self.properties.insert(index, (name.into(), Arc::new(schema))),
        }
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.properties.binary_search_by(|(key, _)| (**key).cmp(name))
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.as_ref().is_some_and(|names| names.binary_search_by(|key| (**key).cmp(name)).is_ok())
    }

    pub fn has_default(&self) -> bool {
        self.constraints.as_ref().is_some_and(|constraints| constraints.default.is_some())
    }

    /// Whether the schema describes an object field by field.
    pub fn has_fields(&self) -> bool {
        !self.properties.is_empty() && matches!(self.json_type, None | Some(JsonType::Object))
    }

    /// The paths of the fields that `self` has and `other` lacks, such as `.spec.ports[].name`.
    pub fn fields_missing_from(&self, other: &Schema) -> Vec<String> {
        let mut missing = Vec::new();
        for (name, ours) in &self.properties {
            match other.property(name) {
                None => missing.push(format!(".{name}")),
                Some(theirs) => {
                    missing.extend(ours.fields_missing_from(theirs).iter().map(|path| format!(".{name}{path}")))
                }
            }
        }
        if let (Some(ours), Some(theirs)) = (&self.element, &other.element) {
            missing.extend(ours.fields_missing_from(theirs).iter().map(|path| format!("[]{path}")));
        }
        missing
    }
}
