//! The types of `meta/v1` that other languages take from the upstream SDK. A schema that referred to the upstream one
//! could not be read without downloading the provider, so it has these types itself.

use std::sync::Arc;

use super::format::{ComplexTypeSpec, ObjectTypeSpec, PackageSpec, PropertySpec, TypeSpec};
use super::settings::SchemaSdk;
use crate::model::{Field, ModuleId, ObjectType, Type, TypeRef};

#[derive(Clone, Copy)]
enum MetaType {
    Any,
    Bool,
    Int,
    String,
    RequiredString,
    Strings,
    StringMap,
    ListOf(&'static str),
}

/// A row of the table below: a wire name, a type and a description.
type MetaField = (&'static str, MetaType, &'static str);

#[rustfmt::skip]
const TYPES: [(&str, &[MetaField]); 4] = [
    ("ListMeta", &[
        ("continue", MetaType::String, "The token that fetches the next page of the list."),
        ("remainingItemCount", MetaType::Int, "How many items follow this page."),
        ("resourceVersion", MetaType::String, "The version of the list, as the API server counts it."),
        ("selfLink", MetaType::String, "No longer set."),
    ]),
    ("ManagedFieldsEntry", &[
        ("apiVersion", MetaType::String, "The API version in which the fields are named."),
        ("fieldsType", MetaType::String, "The format of the set of fields, which is always `FieldsV1`."),
        ("fieldsV1", MetaType::Any, "The fields that the manager owns."),
        ("manager", MetaType::String, "Who manages the fields."),
        ("operation", MetaType::String, "`Apply` or `Update`."),
        ("subresource", MetaType::String, "The subresource through which the fields were written, if any."),
        ("time", MetaType::String, "When the manager last changed the fields."),
    ]),
    ("ObjectMeta", &[
        ("annotations", MetaType::StringMap, "Notes for tools, which nothing selects by."),
        ("creationTimestamp", MetaType::String, "When the object was created. The API server sets it."),
        ("deletionGracePeriodSeconds", MetaType::Int, "How long the object has to end. The API server sets it."),
        ("deletionTimestamp", MetaType::String, "When the object is to be deleted. The API server sets it."),
        ("finalizers", MetaType::Strings, "What must be done before the object can be deleted."),
        ("generateName", MetaType::String, "A prefix from which the API server makes a name, if none is given."),
        ("generation", MetaType::Int, "Counts the changes to the desired state. The API server sets it."),
        ("labels", MetaType::StringMap, "Keys and values that selectors match."),
        ("managedFields", MetaType::ListOf("ManagedFieldsEntry"), "Who owns which fields."),
        ("name", MetaType::String, "The name of the object. Without one, Pulumi makes one up."),
        ("namespace", MetaType::String, "The namespace of the object."),
        ("ownerReferences", MetaType::ListOf("OwnerReference"), "The objects with which this one is deleted."),
        ("resourceVersion", MetaType::String, "Changes whenever the object does. The API server sets it."),
        ("selfLink", MetaType::String, "No longer set."),
        ("uid", MetaType::String, "Tells the object from every other, past or present. The API server sets it."),
    ]),
    ("OwnerReference", &[
        ("apiVersion", MetaType::RequiredString, "The group and version of the owner."),
        ("blockOwnerDeletion", MetaType::Bool, "Whether a foreground deletion of the owner waits for this object."),
        ("controller", MetaType::Bool, "Whether the owner is the one that manages this object."),
        ("kind", MetaType::RequiredString, "The kind of the owner."),
        ("name", MetaType::RequiredString, "The name of the owner."),
        ("uid", MetaType::RequiredString, "The UID of the owner."),
    ]),
];

pub fn add(sdk: &SchemaSdk, spec: &mut PackageSpec) {
    for (name, fields) in TYPES {
        for suffix in ["", "Patch"] {
            let object = ObjectTypeSpec { is_overlay: sdk.extends_upstream, ..object(fields, suffix) };
            spec.types.insert(token(name, suffix), ComplexTypeSpec::Object(object));
        }
    }
}

/// The same types for a language that prints them itself.
pub fn types() -> Vec<Arc<ObjectType>> {
    let variants = TYPES.into_iter().flat_map(|ty| [(ty, ""), (ty, "Patch")]);
    let object = |((name, fields), suffix): ((&str, &[MetaField]), &str)| ObjectType {
        name: format!("{name}{suffix}").into(),
        aliases: Vec::new(),
        group: "meta".into(),
        description: None,
        fields: fields.iter().map(|meta| field(meta, suffix)).collect(),
        open: false,
        is_resource: false,
    };
    variants.map(object).map(Arc::new).collect()
}

fn field(&(wire, meta_type, description): &MetaField, suffix: &str) -> Field {
    let ty = match meta_type {
        MetaType::Any => Type::Any,
        MetaType::Bool => Type::Bool,
        MetaType::Int => Type::Int,
        MetaType::String | MetaType::RequiredString => Type::String,
        MetaType::Strings => Type::String.list(),
        MetaType::StringMap => Type::String.map(),
        MetaType::ListOf(item) => {
            Type::Object(TypeRef::closed(ModuleId::meta(), format!("{item}{suffix}").into())).list()
        }
    };
    let required = matches!(meta_type, MetaType::RequiredString) && suffix.is_empty();
    Field { required, description: Some(description.into()), ..Field::new(wire.into(), ty) }
}

fn token(name: &str, suffix: &str) -> String {
    format!("kubernetes:meta/v1:{name}{suffix}")
}

/// The plain type if `suffix` is empty, and otherwise the patch variant, which requires no field.
fn object(fields: &[MetaField], suffix: &str) -> ObjectTypeSpec {
    let mut object = ObjectTypeSpec::default();
    for &(wire, ty, description) in fields {
        if matches!(ty, MetaType::RequiredString) && suffix.is_empty() {
            object.required.push(wire.into());
        }
        let ty = match ty {
            MetaType::Any => TypeSpec::any(),
            MetaType::Bool => TypeSpec::Boolean,
            MetaType::Int => TypeSpec::Integer,
            MetaType::String | MetaType::RequiredString => TypeSpec::String,
            MetaType::Strings => TypeSpec::String.list(),
            MetaType::StringMap => TypeSpec::String.map(),
            MetaType::ListOf(item) => TypeSpec::named(&token(item, suffix)).list(),
        };
        object.properties.insert(wire.into(), PropertySpec::new(ty, description));
    }
    object
}
