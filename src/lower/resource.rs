//! The arguments and outputs of a resource, from the fields of its definition.

use super::lowered::Lowered;
use super::shape::{ObjectRef, Shape};
use crate::model::{Category, Field, Identity, Resource, Type, Variant};

pub fn build(definition: &Lowered, identity: &Identity, fields: &[Field]) -> Resource {
    let declaration = &definition.declaration;
    let is_secret = declaration.builtin && &*identity.gvk.group == "core" && &*identity.gvk.kind == "Secret";
    // Only a CRD that demands a status gives a program any reason to send one.
    let takes_status =
        !declaration.builtin && definition.root.fields.iter().any(|field| is_status(field) && field.required);
    let is_input = |field: &Field| !is_status(field) || takes_status;

    let mut fields = fields.to_vec();
    for field in &mut fields {
        field.secret = is_secret && matches!(&*field.wire, "data" | "stringData");
        field.required &= !is_status(field);
    }
    let inputs = fields.iter().filter(|field| is_input(field)).cloned().collect();
    // As in the official SDKs, every output but `status` counts as present, and none of a Patch resource does.
    for field in &mut fields {
        field.required = identity.variant != Variant::Patch && !is_status(field);
    }
    Resource {
        category: Category::Object,
        module: declaration.module.clone(),
        identity: identity.clone(),
        description: definition.description.clone(),
        inputs,
        outputs: fields,
        open: definition.root.open,
        has_loose_objects: has_loose_objects(definition, takes_status),
    }
}

fn is_status<R>(field: &Field<R>) -> bool {
    &*field.wire == "status"
}

/// Computes [`Resource::has_loose_objects`].
fn has_loose_objects(definition: &Lowered, takes_status: bool) -> bool {
    let declaration = &definition.declaration;
    if declaration.builtin {
        // In the built-in API only the unions of `JSONSchemaProps` hold such objects.
        return &*declaration.group == "apiextensions.k8s.io";
    }
    let mut loose_shapes: Vec<bool> = Vec::with_capacity(definition.shapes.len());
    for Shape { fields, open, .. } in &definition.shapes {
        let makes_loose =
            |field: &Field<_>| field.required && field.is_nullable() || is_loose(&field.ty, &loose_shapes);
        loose_shapes.push(*open || fields.iter().any(makes_loose));
    }
    let mut arguments = definition.root.fields.iter().filter(|field| takes_status || !is_status(field));
    arguments.any(|field| is_loose(&field.ty, &loose_shapes))
}

fn is_loose(ty: &Type<ObjectRef>, loose_shapes: &[bool]) -> bool {
    match ty {
        Type::Union(_) => ty.has_objects(),
        Type::List(element) | Type::Map(element) => is_loose(element, loose_shapes),
        Type::Object(ObjectRef::Nested(shape)) => loose_shapes[*shape],
        // What another definition holds is not known here, so only the metadata is trusted.
        Type::Object(ObjectRef::Named(references)) => !references.plain.module.is_meta(),
        _ => false,
    }
}
