//! The two files of a module that declare its types.

use std::sync::Arc;

use super::declarations::{Declarations, Defines, description};
use super::names;
use super::settings::NodeSdk;
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::put;
use crate::model::{Module, ObjectType};

/// The types of `meta/v1` in crd2pulumi's packages that every release of the upstream SDK has too.
#[rustfmt::skip]
const UPSTREAM_META_TYPES: [&str; 8] = [
    "ListMeta", "ListMetaPatch", "ManagedFieldsEntry", "ManagedFieldsEntryPatch", "ObjectMeta", "ObjectMetaPatch",
    "OwnerReference", "OwnerReferencePatch",
];

/// The `_input.d.ts` or `_output.d.ts` of a module that is not divided.
pub fn file(sdk: &NodeSdk, module: &Module, side: Side) -> File {
    let mut file = Declarations::new(sdk, &module.id, Defines::Module(side));
    declare(&mut file, &module.types, side);
    if sdk.reexports_meta(&module.id) {
        reexport_meta(&mut file, module, side);
    }
    File::new(path(module, side), file.into_text())
}

pub fn path(module: &Module, side: Side) -> String {
    format!("{}/_{}.d.ts", names::folder(&module.id), side.name())
}

pub fn declare<'a>(file: &mut Declarations<'a>, types: &'a [Arc<ObjectType>], side: Side) {
    for ty in types {
        file.open_interface(&ty.name, description(ty.description.as_deref(), side));
        for field in &ty.fields {
            file.property(field, side);
        }
        file.close_interface(ty.open);
        for alias in &ty.aliases {
            file.out.extend(["export type ", alias, " = ", &ty.name, ";\n"]);
        }
    }
}

/// Offers each type of the upstream SDK's `meta/v1` whose name the module has not taken.
fn reexport_meta(file: &mut Declarations, module: &Module, side: Side) {
    let is_free = |name: &str| module.types.iter().flat_map(|ty| ty.names()).all(|own| own != name);
    put!(file.out);
    for name in UPSTREAM_META_TYPES.into_iter().filter(|name| is_free(name)) {
        file.out.extend(["export type ", name, " = "]);
        file.upstream_type(name, side);
        put!(file.out, ";");
    }
    // Only the newest releases of the upstream SDK have this type.
    if is_free("ShardInfo") {
        let selector = if side == Side::Input { "pulumi.Input<string>" } else { "string" };
        put!(file.out, "export type ShardInfo = {{ selector: {selector} }};");
    }
}
