//! The type of each schema in a definition.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lowered::Occurrence;
use super::shape::{ObjectRef, Shape};
use crate::model::{ByVariant, Constraints, Field, Text, Type};
use crate::names;
use crate::plan::{Declaration, Link, Typing};
use crate::schema::{JsonType, Schema};

/// How many definitions without fields one property may expand, since they can refer to each other in circles.
const MOST_EXPANSIONS: usize = 32;

/// Walks the schema of one definition, and gathers the objects that are nested in it.
pub struct Lowerer<'a> {
    declaration: &'a Declaration,
    /// The position of each distinct shape.
    shapes: FxHashMap<Shape, usize>,
    occurrences: Vec<Occurrence>,
    /// How many more definitions the current property may expand.
    expansions_left: usize,
}

/// The property that a schema belongs to.
#[derive(Clone, Copy)]
struct Property<'a> {
    /// The preferred name of the object that has the property.
    parent: &'a str,
    wire: &'a str,
    depth: usize,
    /// The same as [`crate::schema::Edge::direct`].
    direct: bool,
    /// Whether the schema is that of the items of a list that preserves unknown fields.
    in_open_list: bool,
}

impl<'a> Lowerer<'a> {
    pub fn new(declaration: &'a Declaration) -> Self {
        Self { declaration, shapes: FxHashMap::default(), occurrences: Vec::new(), expansions_left: MOST_EXPANSIONS }
    }

    pub fn root(&mut self, schema: &Schema) -> Shape {
        self.shape(schema, &self.declaration.name, 0)
    }

    /// The shapes of the nested objects in order, and their occurrences.
    pub fn finish(mut self) -> (Vec<Shape>, Vec<Occurrence>) {
        let mut shapes: Vec<_> = self.shapes.into_iter().collect();
        shapes.sort_unstable_by_key(|&(_, position)| position);
        self.occurrences.shrink_to_fit();
        (shapes.into_iter().map(|(shape, _)| shape).collect(), self.occurrences)
    }

    fn shape(&mut self, object: &Schema, name: &str, depth: usize) -> Shape {
        let mut fields = Vec::with_capacity(object.properties.len());
        for (wire, schema) in object.properties.iter().filter(|(wire, _)| !wire.is_empty()) {
            self.expansions_left = MOST_EXPANSIONS;
            let ty = self
                .ty(schema, Some(Property { parent: name, wire, depth: depth + 1, direct: true, in_open_list: false }));
            fields.push(Field {
                required: object.requires(wire) && self.must_be_given(schema),
                description: schema.description.clone().or_else(|| schema.element.as_ref()?.description.clone()),
                constraints: constraints(schema),
                ..Field::new(wire.clone(), ty)
            });
        }
        // Pulumi has no field with an empty name, but it can pass as an unknown one.
        let has_empty_name = fields.len() < object.properties.len();
        let open = object.preserves_unknown_fields || has_empty_name;
        Shape { open, reads_as_map: open, fields }
    }

    /// Whether a program must give a property that its object lists as required.
    fn must_be_given(&self, schema: &Schema) -> bool {
        match self.declaration.typing {
            // For a custom kind the API server fills in a default.
            Typing::Exact => self.declaration.builtin || !schema.has_default(),
            Typing::Crd2pulumi => false,
        }
    }

    /// A schema that is inlined from another definition has no property, so its objects have no name and become maps.
    fn ty(&mut self, schema: &Schema, property: Option<Property>) -> Type<ObjectRef> {
        if let Some(name) = &schema.reference {
            return self.referred_type(name, property.is_some_and(|property| property.direct));
        }
        match self.declaration.typing {
            Typing::Exact => self.exact_type(schema, property),
            Typing::Crd2pulumi => self.crd2pulumi_type(schema, property),
        }
    }

    fn exact_type(&mut self, schema: &Schema, property: Option<Property>) -> Type<ObjectRef> {
        if schema.has_fields() {
            return property.map_or(Type::Any.map(), |property| self.nested_object(schema, property));
        }
        let indirect = property.map(|property| Property { direct: false, in_open_list: false, ..property });
        match (schema.json_type, &schema.values) {
            (Some(JsonType::Array), _) => {
                let of_items = property.map(|property| Property {
                    in_open_list: property.in_open_list || schema.preserves_unknown_fields,
                    ..property
                });
                self.element_type(schema, of_items).list()
            }
            (Some(JsonType::Object), _) => self.element_type(schema, indirect).map(),
            (Some(JsonType::Boolean), _) => Type::Bool,
            (Some(JsonType::Number), _) => Type::Number,
            (_, Some(values)) if self.declaration.typing == Typing::Exact => Type::Literals(values.clone()),
            (Some(JsonType::Integer), _) => Type::Int,
            (Some(JsonType::String), _) => Type::String,
            (Some(JsonType::IntOrString), _) => Type::Union(vec![Type::Int, Type::String]),
            (None, _) => self.union(&schema.alternatives, indirect),
        }
    }

    /// crd2pulumi has a map wherever it loses track of a schema, and programs written for it rely on that type.
    fn crd2pulumi_type(&mut self, schema: &Schema, property: Option<Property>) -> Type<ObjectRef> {
        let is_object = schema.json_type == Some(JsonType::Object) || schema.has_fields();
        if schema.preserves_unknown_fields && (is_object || schema.json_type.is_none()) {
            return Type::Any.map();
        }
        if !is_object || schema.has_fields() && property.is_some() {
            return self.exact_type(schema, property);
        }
        match &schema.element {
            // crd2pulumi names the objects in a map of lists, and those in no other map.
            Some(value) if value.json_type == Some(JsonType::Array) => self.exact_type(schema, property),
            Some(value) => self.ty(value, None).map(),
            None => Type::String.map(),
        }
    }

    fn element_type(&mut self, schema: &Schema, property: Option<Property>) -> Type<ObjectRef> {
        schema.element.as_ref().map_or(Type::Any, |element| self.ty(element, property))
    }

    fn referred_type(&mut self, definition: &Text, direct: bool) -> Type<ObjectRef> {
        match self.declaration.link(definition) {
            Some(Link::Object { plain, patch_variant }) => {
                let patch = patch_variant.as_ref().filter(|_| direct).unwrap_or(plain);
                Type::Object(ObjectRef::Named(Arc::new(ByVariant { plain: plain.clone(), patch: patch.clone() })))
            }
            Some(Link::Inline(inline)) if self.expansions_left > 0 => {
                self.expansions_left -= 1;
                self.ty(&inline.schema, None)
            }
            _ => Type::Any,
        }
    }

    fn nested_object(&mut self, schema: &Schema, property: Property) -> Type<ObjectRef> {
        let preferred_name = Text::from(names::shortened([property.parent, &names::nested(property.wire)].concat()));
        let mut shape = self.shape(schema, &preferred_name, property.depth);
        // Such an item is not read as a map, since programs read its listed fields through their getters.
        shape.open |= property.in_open_list;
        let next = self.shapes.len();
        let position = *self.shapes.entry(shape).or_insert(next);
        self.occurrences.push(Occurrence {
            parent_name_length: property.parent.len().min(preferred_name.len()),
            preferred_name,
            depth: property.depth,
            shape: position,
            description: schema.description.clone(),
        });
        Type::Object(ObjectRef::Nested(position))
    }

    fn union(&mut self, alternatives: &[Schema], property: Option<Property>) -> Type<ObjectRef> {
        let occurrences_before = self.occurrences.len();
        let mut members = Vec::new();
        for alternative in alternatives {
            match self.ty(alternative, property) {
                Type::Any => {
                    // No field holds the objects of the other alternatives now, and each occurrence must have one.
                    self.occurrences.truncate(occurrences_before);
                    return Type::Any;
                }
                Type::Union(inner) => members.extend(inner),
                Type::Literals(values) if values.holds_integers() => members.push(Type::Int),
                Type::Literals(_) => members.push(Type::String),
                other => members.push(other),
            }
        }
        let mut seen = FxHashSet::default();
        members.retain(|member| seen.insert(member.clone()));
        match members.len() {
            0 => Type::Any,
            1 => members.remove(0),
            _ => Type::Union(members),
        }
    }
}

/// The constraints of a field, with those of its elements at any depth, since elements have no field of their own.
fn constraints(schema: &Schema) -> Option<Arc<Constraints>> {
    let element = schema.element.as_deref().and_then(constraints);
    if element.is_none() && !schema.nullable {
        return schema.constraints.clone();
    }
    let own = schema.constraints.as_deref().cloned().unwrap_or_default();
    Some(Arc::new(Constraints { element, nullable: schema.nullable, ..own }))
}
