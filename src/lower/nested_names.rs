//! Names the nested objects of a module.

use super::lowered::{Lowered, Occurrence};
use crate::model::{ByVariant, ModuleId, Package, Text};
use crate::names::NameAllocator;

/// The names of each occurrence of each definition.
///
/// Shallow objects choose first, and every object before any Patch variant, so that a field called `patch` keeps the
/// name that it has in crd2pulumi.
pub fn allocate(package: &Package, module: &ModuleId, definitions: &[&Lowered]) -> Vec<Vec<ByVariant<Text>>> {
    let mut allocator = NameAllocator::in_module(package, module);
    reserve_declared_names(definitions, &mut allocator);

    let mut names: Vec<Vec<ByVariant<Text>>> =
        definitions.iter().map(|definition| vec![ByVariant::default(); definition.occurrences.len()]).collect();
    let mut order: Vec<(&Lowered, &Occurrence, &mut ByVariant<Text>)> = Vec::new();
    for (definition, names) in definitions.iter().zip(&mut names) {
        order
            .extend(definition.occurrences.iter().zip(names).map(|(occurrence, name)| (*definition, occurrence, name)));
    }
    order.sort_by_key(|(_, occurrence, _)| occurrence.depth);

    for (_, occurrence, name) in &mut order {
        name.plain = allocator.try_text(occurrence.preferred_name.clone()).unwrap_or_else(|| {
            let (parent, property) = occurrence.preferred_name.split_at(occurrence.parent_name_length);
            allocator.suffixed(parent, property, NameAllocator::try_type)
        });
    }
    for (definition, _, name) in order {
        if definition.declaration.patch_variant.is_some() {
            name.patch = allocator.suffixed(&name.plain, "Patch", NameAllocator::try_type);
        }
    }
    names
}

/// Takes the names that planning has given to the definitions themselves.
fn reserve_declared_names(definitions: &[&Lowered], allocator: &mut NameAllocator) {
    for identity in definitions.iter().flat_map(|definition| &definition.declaration.resources) {
        allocator.try_resource(&identity.name);
    }
    for Lowered { declaration, .. } in definitions {
        for name in declaration.patch_variant.iter().chain([&declaration.name]) {
            allocator.try_type(name);
        }
    }
}
