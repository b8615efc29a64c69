//! The fields of an object, before its type has a name.

use std::sync::Arc;

use crate::digest::Digest;
use crate::model::{Field, Type, TypeRef};

/// Indexes a pair: the plain variant, then the Patch variant.
pub type Patch = usize;

/// Equal digests mean equal types, in whichever definition or variant they stand.
pub type Digests = [Digest; 2];

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub fields: Vec<Field<Target>>,
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A position among the shapes of the definition.
    Nested(usize),
    /// Another definition, as a plain type and as a Patch variant refers to it.
    Named(Arc<[TypeRef; 2]>),
}

impl Shape {
    /// `earlier` are those of the shapes before it.
    pub fn digests(&self, earlier: &[Digests]) -> Digests {
        let wording = Digest::of(&self.fields.iter().map(Field::wording).collect::<Vec<_>>());
        [0, 1].map(|patch| {
            let typing = |field: &Field<Target>| {
                let ty = field.ty.resolve(&mut |target| match target {
                    Target::Nested(shape) => Type::Object(earlier[*shape][patch]),
                    Target::Named(variants) => Type::Object(Digest::of(&variants[patch])),
                });
                (ty, field.required && patch == 0)
            };
            Digest::of(&(wording, self.open, self.fields.iter().map(typing).collect::<Vec<_>>()))
        })
    }

    pub fn nested_count(&self) -> usize {
        let mut count = 0;
        for field in &self.fields {
            field.ty.objects(|target| count += usize::from(matches!(target, Target::Nested(_))));
        }
        count
    }

    /// The fields of a variant. `nested` are the types of its nested objects, in the order of its fields.
    pub fn settle(&self, patch: Patch, mut nested: impl Iterator<Item = TypeRef>) -> Vec<Field> {
        let mut object = |target: &Target| match target {
            Target::Named(variants) => Type::Object(variants[patch].clone()),
            Target::Nested(_) => nested.next().map_or(Type::Any, Type::Object),
        };
        let field = |field: &Field<Target>| Field {
            required: field.required && patch == 0,
            ..field.with_type(field.ty.resolve(&mut object))
        };
        self.fields.iter().map(field).collect()
    }
}
