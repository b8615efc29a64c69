//! The files of one module.

use std::sync::Arc;

use super::package::GoPackage;
use super::settings::GoSdk;
use super::{constants, local_components, names, resource, types};
use crate::lang::file::{File, in_folder};
use crate::lang::text::put;
use crate::model::{Category, Field, Module, ObjectType, Resource};

/// The types of the upstream `meta/v1` that crd2pulumi's packages have, each with the one form that it has there.
const UPSTREAM_META_TYPES: [(&str, &str); 6] = [
    ("ListMeta", "Ptr"),
    ("ObjectMeta", "Ptr"),
    ("StatusDetails", "Ptr"),
    ("ManagedFieldsEntry", "Array"),
    ("OwnerReference", "Array"),
    ("StatusCause", "Array"),
];

pub fn files(sdk: &GoSdk, module: &Module) -> Vec<File> {
    let module = if sdk.has_resource_types { &with_resource_types(module) } else { module };
    let package = GoPackage::new(sdk, module);
    let mut files = types::files(&package);
    files.extend(resource::files(&package));
    files.extend(constants::file(&package));
    files.extend(local_components::of_module(&package));
    if !files.is_empty() {
        files.push(package.runtime());
    }
    if sdk.reexports_meta(&module.id) {
        files.push(upstream_meta(&package));
    }
    in_folder(&format!("{}/{}", sdk.root_folder, names::folder(&module.id)), files)
}

fn with_resource_types(module: &Module) -> Module {
    let mut module = module.clone();
    for resource in module.resources.iter().filter(|each| each.category == Category::Object && !each.identity.is_type) {
        module.types.push(Arc::new(resource_type(resource)));
    }
    module.types.sort_unstable_by(|left, right| left.name.cmp(&right.name));
    module
}

/// A type with the outputs of a resource, which requires what the resource's arguments require.
fn resource_type(resource: &Resource) -> ObjectType {
    let field = |output: &Field| {
        let input = resource.inputs.binary_search_by_key(&&output.wire, |input| &input.wire);
        Field { required: input.is_ok_and(|input| resource.inputs[input].required), ..output.clone() }
    };
    ObjectType {
        name: resource.identity.name.clone(),
        aliases: Vec::new(),
        group: resource.identity.gvk.group.clone(),
        description: resource.description.clone(),
        fields: resource.outputs.iter().map(field).collect(),
        open: false,
        is_resource: true,
    }
}

/// Aliases for the upstream types of `meta/v1`, apart from those whose names the module's own types may take.
fn upstream_meta(package: &GoPackage) -> File {
    let types = &package.module.types;
    let is_free = |base: &str| !types.iter().flat_map(|ty| ty.names()).any(|name| name.starts_with(base));
    let mut out = package.package_clause();
    put!(out, "\nimport metav1 \"{}/meta/v1\"", package.sdk.provider_root());
    for (base, form) in UPSTREAM_META_TYPES.into_iter().filter(|(base, _)| is_free(base)) {
        for name in [base, &format!("{base}Patch")] {
            put!(out);
            for ending in ["", "Args", "Input", "Output", &format!("{form}Input"), &format!("{form}Output")] {
                put!(out, "type {name}{ending} = metav1.{name}{ending}");
            }
            let keyword = if form == "Ptr" { "var" } else { "type" };
            put!(out, "\n{keyword} {name}{form} = metav1.{name}{form}");
        }
    }
    File::new(if types.is_empty() { "pulumiTypes.go" } else { "pulumiTypes.lent.go" }, out)
}
