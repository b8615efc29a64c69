//! The schemas of a document as the cache holds them. What memory holds once is written once, and is read back so.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Schema, sharing};
use crate::model::Text;

#[derive(Default, Serialize, Deserialize)]
pub struct PackedSchemas {
    descriptions: Vec<Text>,
    /// Each comes after those that it holds.
    schemas: Vec<PackedSchema>,
    roots: Vec<usize>,
}

/// A schema with positions in the place of its description and its inner schemas.
#[derive(Serialize, Deserialize)]
struct PackedSchema {
    description: Option<usize>,
    properties: Vec<(Text, usize)>,
    element: Option<usize>,
    rest: Schema,
}

impl PackedSchemas {
    pub fn of(roots: &[Arc<Schema>]) -> Self {
        let mut packer = Packer::default();
        let roots = roots.iter().map(|root| packer.schema(root)).collect();
        Self { roots, ..packer.packed }
    }

    /// Gives `None` if a position leads nowhere.
    pub fn unpack(self) -> Option<Vec<Arc<Schema>>> {
        let descriptions: Vec<Text> = self.descriptions.iter().map(|text| sharing::text(text)).collect();
        let mut schemas: Vec<Arc<Schema>> = Vec::with_capacity(self.schemas.len());
        for PackedSchema { description, properties, element, rest: mut schema } in self.schemas {
            if let Some(position) = description {
                schema.description = Some(descriptions.get(position)?.clone());
            }
            schema.properties.reserve_exact(properties.len());
            for (name, position) in properties {
                schema.properties.push((sharing::text(&name), schemas.get(position)?.clone()));
            }
            if let Some(position) = element {
                schema.element = Some(schemas.get(position)?.clone());
            }
            schemas.push(Arc::new(schema));
        }
        self.roots.into_iter().map(|position| schemas.get(position).cloned()).collect()
    }
}

#[derive(Default)]
struct Packer {
    packed: PackedSchemas,
    /// The position of each description and of each schema, by its address.
    descriptions: FxHashMap<*const u8, usize>,
    schemas: FxHashMap<*const Schema, usize>,
}

impl Packer {
    fn schema(&mut self, schema: &Arc<Schema>) -> usize {
        if let Some(&position) = self.schemas.get(&Arc::as_ptr(schema)) {
            return position;
        }
        let packed = PackedSchema {
            description: schema.description.as_ref().map(|text| self.description(text)),
            properties: schema.properties.iter().map(|(name, inner)| (name.clone(), self.schema(inner))).collect(),
            element: schema.element.as_ref().map(|inner| self.schema(inner)),
            rest: Schema {
                description: None,
                properties: Vec::new(),
                element: None,
                reference: schema.reference.clone(),
                required: schema.required.clone(),
                alternatives: schema.alternatives.clone(),
                values: schema.values.clone(),
                constraints: schema.constraints.clone(),
                ..**schema
            },
        };
        self.schemas.insert(Arc::as_ptr(schema), self.packed.schemas.len());
        self.packed.schemas.push(packed);
        self.packed.schemas.len() - 1
    }

    fn description(&mut self, text: &Text) -> usize {
        *self.descriptions.entry(text.as_ptr()).or_insert_with(|| {
            self.packed.descriptions.push(text.clone());
            self.packed.descriptions.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Document, builtin};
    use crate::testing::crd;

    #[test]
    fn schemas_come_back_equal_and_as_shared_as_they_were() {
        let builtin = builtin::document().schemas;
        assert_eq!(PackedSchemas::of(&builtin).unpack().unwrap(), builtin);

        let field = "{description: Same., nullable: true, items: {enum: [a, b], default: a}}";
        let text = crd("example.com", "Widget", &format!("{{required: [a], properties: {{a: {field}, b: {field}}}}}"));
        let schemas = Document::parse(text.as_bytes()).schemas;
        let unpacked = PackedSchemas::of(&schemas).unpack().unwrap();
        let spec = unpacked[0].property("spec").unwrap();
        assert!(unpacked == schemas && Arc::ptr_eq(spec.property("a").unwrap(), spec.property("b").unwrap()));
    }
}
