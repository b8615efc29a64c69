//! The `apiVersion`, `kind` and `metadata` that the API server adds to the schemas of resources, lists and embedded
//! objects.

use super::document::{LIST_META, OBJECT_META};
use super::merge::sorted;
use super::{JsonType, Schema};

impl Schema {
    /// Adds what the API server allows in every resource, whatever its schema says.
    pub(super) fn into_resource(mut self) -> Self {
        let is_own = |name: &str| !matches!(name, "apiVersion" | "kind" | "metadata");
        self.preserves_unknown_fields |= self.properties.is_empty() || self.element.is_some();
        if self.preserves_unknown_fields {
            for name in ["spec", "status"] {
                if self.property(name).is_none() {
                    self.set_property(name, Schema::default());
                }
            }
        }
        // Pulumi fills in `apiVersion` and `kind`, and makes up a name where there is no metadata.
        let required = self.required.take().map(|names| names.into_iter().filter(|name| is_own(name)).collect());
        let schema =
            Self { json_type: Some(JsonType::Object), alternatives: Box::default(), element: None, required, ..self };
        schema.with_header(OBJECT_META, "The name, namespace, labels and other metadata of the object.")
    }

    /// The list kind of the definition `item`.
    pub(super) fn list_of(item: &str, kind: &str) -> Self {
        let mut list = Self::of(JsonType::Object).described(&format!("A list of {kind} objects."));
        let items = Self::array_of(Self::referring_to(item));
        list.set_property("items", items.described(&format!("The {kind} objects.")));
        list.required = Some(Box::new(["items".into()]));
        list.with_header(LIST_META, "The metadata of the list.")
    }

    /// Adds the fields that the API server allows, or demands, in an `x-kubernetes-embedded-resource`.
    pub(super) fn add_embedded_header(&mut self) {
        for name in ["apiVersion", "kind"] {
            if self.property(name).is_none() {
                self.set_property(name, Self::of(JsonType::String));
            }
        }
        self.set_property("metadata", Self::referring_to(OBJECT_META));
        let listed = self.required.iter().flatten().cloned();
        self.required = Some(sorted(listed.chain(["apiVersion".into(), "kind".into()]).collect()));
    }

    fn with_header(mut self, metadata: &str, description: &str) -> Self {
        self.set_property("apiVersion", Self::of(JsonType::String).described("The group and version of the object."));
        self.set_property("kind", Self::of(JsonType::String).described("The kind of the object."));
        self.set_property("metadata", Self::referring_to(metadata).described(description));
        self
    }
}
