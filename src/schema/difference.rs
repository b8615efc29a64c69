//! Finds where two schemas differ, for a message about two definitions of one kind.

use super::Schema;
use crate::model::{Json, Limit};

/// The first thing in which two schemas differ, among the fields that both have.
pub struct Difference {
    /// Such as "type" or "description".
    pub aspect: &'static str,
    /// Such as `.spec.ports[].name`, or empty for the root.
    pub path: String,
}

impl Schema {
    /// Finds a description only if nothing else differs, since that matters least.
    pub fn first_difference(&self, other: &Schema) -> Option<Difference> {
        let description =
            |ours: &Schema, theirs: &Schema| (ours.description != theirs.description).then_some("description");
        self.find_difference(other, differing_aspect).or_else(|| self.find_difference(other, description))
    }

    fn find_difference(
        &self,
        other: &Schema,
        compare: fn(&Schema, &Schema) -> Option<&'static str>,
    ) -> Option<Difference> {
        if let Some(aspect) = compare(self, other) {
            return Some(Difference { aspect, path: String::new() });
        }
        let below = |step: &str, found: Difference| Difference { path: format!("{step}{}", found.path), ..found };
        let in_fields = self.properties.iter().find_map(|(name, ours)| {
            ours.find_difference(other.property(name)?, compare).map(|found| below(&format!(".{name}"), found))
        });
        in_fields.or_else(|| {
            self.element.as_ref()?.find_difference(other.element.as_ref()?, compare).map(|found| below("[]", found))
        })
    }

    fn default_value(&self) -> Option<&Json> {
        self.constraints.as_ref()?.default.as_ref()
    }

    fn is_deprecated(&self) -> bool {
        self.constraints.as_ref().is_some_and(|constraints| constraints.deprecated)
    }

    fn limits(&self) -> &[Limit] {
        self.constraints.as_ref().map_or(&[], |constraints| &constraints.limits)
    }
}

fn differing_aspect(ours: &Schema, theirs: &Schema) -> Option<&'static str> {
    let is_type_equal = ours.json_type == theirs.json_type
        && ours.reference == theirs.reference
        && ours.alternatives == theirs.alternatives
        && ours.element.is_some() == theirs.element.is_some();
    let aspects = [
        (is_type_equal, "type"),
        (ours.values == theirs.values, "`enum`"),
        (ours.required == theirs.required, "`required`"),
        (ours.nullable == theirs.nullable, "`nullable`"),
        (ours.preserves_unknown_fields == theirs.preserves_unknown_fields, "keeping of unknown fields"),
        (ours.default_value() == theirs.default_value(), "default"),
        (ours.limits() == theirs.limits(), "validation"),
        (ours.is_deprecated() == theirs.is_deprecated(), "deprecation"),
    ];
    aspects.into_iter().find(|(is_equal, _)| !is_equal).map(|(_, aspect)| aspect)
}
