//! Joins the lowered definitions of a module into its model.

use std::sync::Arc;

use super::lowered::Lowered;
use super::nested_types::{NestedTypes, Sharing};
use super::{nested_names, resource, root, sections};
use crate::model::{
    Field, Identity, Module, ModuleId, ObjectType, Package, SectionKey, TypeVariant, Variant, provider_resources,
};
use crate::plan::Declaration;

pub fn assemble(package: &Package, id: &ModuleId, definitions: &[&Lowered], sharing: Sharing) -> Module {
    let names = nested_names::allocate(package, id, definitions);
    let mut nested = NestedTypes::new(id, sharing);
    let mut roots = Vec::new();
    for (definition, names) in definitions.iter().zip(&names) {
        for &variant in definition.variants() {
            roots.push((definition, variant, nested.add(definition, variant, names)));
        }
    }
    nested.choose_names();

    let mut module = Module::empty(id.clone());
    let mut types = Vec::with_capacity(nested.all.len());
    for each in &nested.all {
        types.push((sections::default_key(each.declaration, each.variant), Arc::new(nested.object_type(each))));
    }
    for (definition, variant, children) in roots {
        let fields = definition.root.named_fields(variant, nested.references(&children));
        add_resource(&mut module, definition, variant, &fields);
        if let Some(ty) = root_type(definition, variant, fields) {
            module.definitions.push(ty.name.clone());
            types.push((sections::default_key(&definition.declaration, variant), Arc::new(ty)));
        }
    }
    if !definitions.iter().any(|each| provider_resources::is_displaced_by(package, id, &each.declaration.name)) {
        module.resources.extend(provider_resources::resources(package, id).map(Arc::new));
        for ty in provider_resources::types(package, id) {
            module.definitions.push(ty.name.clone());
            types.push((SectionKey::Common, Arc::new(ty)));
        }
    }
    module.enums.extend(definitions.iter().filter_map(|definition| root::enum_type(&definition.declaration)));
    module.definitions.sort_unstable();
    module.resources.sort_unstable_by(|left, right| left.identity.name.cmp(&right.identity.name));

    types.sort_unstable_by(|(_, left), (_, right)| left.name.cmp(&right.name));
    let section_keys;
    (section_keys, module.types) = types.into_iter().unzip();
    module.sections = sections::divide(&module, section_keys);
    module
}

fn add_resource(module: &mut Module, definition: &Lowered, variant: TypeVariant, fields: &[Field]) {
    let Some(identity) = identity(&definition.declaration, variant) else { return };
    module.resources.push(Arc::new(resource::build(definition, identity, fields)));
    if !identity.builtin {
        module.resource_digests.insert(identity.name.clone(), definition.root_digests[variant]);
    }
}

/// One variant of a definition as a type, if the SDK uses it as one.
fn root_type(definition: &Lowered, variant: TypeVariant, fields: Vec<Field>) -> Option<ObjectType> {
    let declaration = &definition.declaration;
    let name = match variant {
        TypeVariant::Plain => declaration.is_type.then_some(&declaration.name)?,
        TypeVariant::Patch => declaration.patch_variant.as_ref().filter(|_| declaration.patch_variant_is_type)?,
    };
    Some(ObjectType {
        name: name.clone(),
        aliases: Vec::new(),
        group: declaration.group.clone(),
        description: definition.description.clone(),
        fields,
        open: declaration.kind.is_none() && definition.root.open,
        is_resource: identity(declaration, variant).is_some(),
    })
}

fn identity(declaration: &Declaration, variant: TypeVariant) -> Option<&Identity> {
    let wants_patch = variant == TypeVariant::Patch;
    declaration.resources.iter().find(|identity| (identity.variant == Variant::Patch) == wants_patch)
}
