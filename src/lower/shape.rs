//! The fields of an object, before its type has a name.

use std::sync::Arc;

use crate::digest::Digest;
use crate::model::{ByVariant, Constraints, Field, Type, TypeRef, TypeVariant};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub fields: Vec<Field<ObjectRef>>,
    pub open: bool,
    /// The same as [`TypeRef::reads_as_map`].
    pub reads_as_map: bool,
}

/// How a field of a shape refers to an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ObjectRef {
    /// A position among the shapes of the same definition.
    Nested(usize),
    /// Another definition, as each variant of the shape refers to it.
    Named(Arc<ByVariant<TypeRef>>),
}

impl Shape {
    /// Shapes with equal digests are one type, in whichever definition or variant they stand.
    ///
    /// `earlier` has the digests of the shapes before this one, among which are all that it holds.
    pub fn digests(&self, earlier: &[ByVariant<Digest>]) -> ByVariant<Digest> {
        // Descriptions are most of a shape, so what both variants have in common is hashed only once.
        let common =
            Digest::of(&(self.open, self.reads_as_map, self.fields.iter().map(without_typing).collect::<Vec<_>>()));
        let digest = |variant| {
            let mut object = |reference: &ObjectRef| match reference {
                ObjectRef::Nested(shape) => Type::Object(earlier[*shape][variant]),
                ObjectRef::Named(references) => Type::Object(Digest::of(&references[variant])),
            };
            let typing = self.fields.iter().map(|field| (field.ty.resolve(&mut object), is_required(field, variant)));
            Digest::of(&(common, typing.collect::<Vec<_>>()))
        };
        ByVariant { plain: digest(TypeVariant::Plain), patch: digest(TypeVariant::Patch) }
    }

    /// How many nested objects its fields hold directly.
    pub fn nested_count(&self) -> usize {
        let mut count = 0;
        for field in &self.fields {
            field.ty.objects(|reference| count += usize::from(matches!(reference, ObjectRef::Nested(_))));
        }
        count
    }

    /// The fields of one variant. `nested` gives the types of the nested objects, in the order of the fields.
    pub fn named_fields(&self, variant: TypeVariant, mut nested: impl Iterator<Item = TypeRef>) -> Vec<Field> {
        let mut object = |reference: &ObjectRef| match reference {
            ObjectRef::Named(references) => Type::Object(references[variant].clone()),
            ObjectRef::Nested(_) => nested.next().map_or(Type::Any, Type::Object),
        };
        let named = |field: &Field<ObjectRef>| Field {
            required: is_required(field, variant),
            ..field.with_type(field.ty.resolve(&mut object))
        };
        self.fields.iter().map(named).collect()
    }
}

fn is_required(field: &Field<ObjectRef>, variant: TypeVariant) -> bool {
    field.required && variant == TypeVariant::Plain
}

/// The field without what differs between variants, and without the constraints that no file of an SDK shows.
fn without_typing(field: &Field<ObjectRef>) -> Field<()> {
    let constraints = field.constraints.as_ref().and_then(Constraints::documented);
    Field { required: false, constraints, ..field.with_type(Type::Any) }
}
