//! The resources of one module. Its code is a table, from which the runtime makes the classes.

use super::declarations::{Declarations, Defines};
use super::js_and_ts::JsAndTs;
use super::project::with_notice;
use super::settings::NodeSdk;
use super::text::{comment, key, quoted};
use super::{enums, local_components, names};
use crate::lang::docs;
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::{put, uncapitalised};
use crate::model::{Category, Field, Module, Resource};

/// The JavaScript beside the declarations of the classes.
const RESOURCES: &str =
    "// Pulumi looks for a class here when a component exposes it.\nmodule.exports = require(\"./index\");\n";

pub fn files(sdk: &NodeSdk, module: &Module) -> Vec<File> {
    let folder = names::folder(&module.id);
    let mut files = enums::files(sdk.package, module);
    files.extend(index(sdk, module).files(&format!("{folder}/index")));
    if !module.resources.is_empty() {
        let mut declarations = Declarations::new(sdk, &module.id, Defines::NoType);
        for resource in &module.resources {
            declare_class(&mut declarations, resource);
            declare_arguments(&mut declarations, resource);
        }
        if sdk.package.builtin {
            local_components::declare_kinds(&mut declarations.out, module);
        }
        files.push(File::new(format!("{folder}/_resources.d.ts"), declarations.into_text()));
        files.push(with_notice(&format!("{folder}/_resources.js"), RESOURCES));
    }
    if module.has_helm_release() {
        files.extend(local_components::of_helm());
    }
    files
}

/// The import path that a resource has to itself, if the package has such paths.
pub fn files_of_resource(sdk: &NodeSdk, Resource { module, identity, .. }: &Resource) -> Vec<File> {
    if !sdk.has_resource_files {
        return Vec::new();
    }
    let mut code = JsAndTs::new();
    code.forward_class(&identity.name, "./index");
    let files = code.files(&format!("{}/{}", names::folder(module), uncapitalised(&identity.file)));
    files.map(|file| file.about(&identity.gvk)).into()
}

fn index(sdk: &NodeSdk, module: &Module) -> JsAndTs {
    let mut code = JsAndTs::new();
    if !module.resources.is_empty() {
        code = JsAndTs::with_runtime("../../");
        put!(code.ts, "import type * as resources from \"./_resources\";");
    }
    // The provider renames these fields wherever they stand, and they are too rare to find out which kinds have them.
    let of_resources = module.resources.iter().flat_map(|resource| &resource.outputs);
    let mut fields = module.types.iter().flat_map(|ty| &ty.fields).chain(of_resources);
    let has_renamed_outputs = fields.any(|field| field.renamed_output().is_some());
    for resource in &module.resources {
        export_resource(&mut code, resource, has_renamed_outputs && !resource.identity.builtin);
    }
    if module.has_helm_release() {
        local_components::forward_from_helm(&mut code);
    }
    if sdk.reexports_meta(&module.id) {
        put!(code.ts, "export type {{ ObjectMeta, ObjectMetaPatch }} from \"./_input\";");
    }
    for each in &module.enums {
        code.forward(&each.name, &format!("../../types/enums/{}", names::folder(&module.id)));
    }
    if module.resources.is_empty() && module.enums.is_empty() && !sdk.reexports_meta(&module.id) {
        code.export_nothing();
    }
    code
}

fn export_resource(code: &mut JsAndTs, resource: &Resource, has_renamed_outputs: bool) {
    let name = &resource.identity.name;
    let deprecated = resource.is_deprecated().then_some("@deprecated");
    put!(code.ts);
    comment(&mut code.ts, "", &docs::of_resource(resource), deprecated);
    let mark = if deprecated.is_some() { "/** @deprecated */\n" } else { "" };
    code.marked_class(name, &format!("resources.{name}"), &class_expression(resource, has_renamed_outputs), mark);
    put!(code.ts, "export type {name}Args = resources.{name}Args;");
}

/// The call by which the runtime makes a resource's class.
fn class_expression(resource: &Resource, has_renamed_outputs: bool) -> String {
    let Resource { identity, inputs, outputs, .. } = resource;
    let constant = |field: &Field| Some(format!(" {}: {}", key(&field.wire), quoted(field.constant.as_ref()?)));
    let constants: Vec<String> = inputs.iter().filter_map(constant).collect();
    let is_input = |field: &Field| inputs.binary_search_by_key(&&field.wire, |input| &input.wire).is_ok();

    let mut out = String::new();
    let function = if resource.category == Category::Component { "component" } else { "resource" };
    put!(out, "runtime.{function}(\"{}\", {{", identity.name);
    put!(out, "    token: {},", quoted(&identity.token));
    put!(out, "    constants: {{{} }},", constants.join(","));
    list(&mut out, "inputs", wires(inputs, |field| field.constant.is_none()));
    list(&mut out, "required", wires(inputs, |field| field.required && !names::is_dropped(&field.wire)));
    list(&mut out, "outputs", wires(outputs, |field| !is_input(field)));
    list(&mut out, "secrets", wires(inputs, |field| field.secret));
    list(&mut out, "aliases", identity.aliases.iter().map(String::as_str));
    if resource.open {
        put!(out, "    open: true,");
    }
    if identity.builtin {
        put!(out, "    isBuiltin: true,");
    }
    if has_renamed_outputs {
        put!(out, "    hasRenamedOutputs: true,");
    }
    out + "})"
}

fn wires(fields: &[Field], wanted: impl Fn(&Field) -> bool) -> impl Iterator<Item = &str> {
    fields.iter().filter(move |field| wanted(field)).map(|field| &*field.wire)
}

/// Prints a property that is a list of strings, unless the list is empty.
fn list<'a>(out: &mut String, name: &str, items: impl Iterator<Item = &'a str>) {
    let items: Vec<String> = items.map(|item| quoted(item).to_string()).collect();
    if !items.is_empty() {
        put!(out, "    {name}: [{}],", items.join(", "));
    }
}

fn declare_class<'a>(file: &mut Declarations<'a>, resource: &'a Resource) {
    let name = &resource.identity.name;
    let optional = if resource.inputs.iter().any(|field| field.required) { "" } else { "?" };
    let is_component = resource.category == Category::Component;
    let base = if is_component { "pulumi.ComponentResource" } else { "pulumi.CustomResource" };
    put!(file.out, "\nexport declare class {name} extends {base} {{");
    put!(file.out, "    constructor(name: string, args{optional}: {name}Args, opts?: {base}Options);");
    if !is_component {
        put!(file.out, "    /** Reads an existing object. Its `id` is `<namespace>/<name>`, or the name alone. */");
        put!(file.out, "    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: {base}Options): {name};");
    }
    put!(file.out, "    static isInstance(obj: any): obj is {name};");
    for field in resource.outputs.iter().filter(|field| !names::is_resource_member(&field.wire)) {
        file.resource_output(field);
    }
    put!(file.out, "}}");
}

fn declare_arguments<'a>(file: &mut Declarations<'a>, resource: &'a Resource) {
    file.open_interface(&format!("{}Args", resource.identity.name), "");
    for field in &resource.inputs {
        if names::is_dropped(&field.wire) {
            put!(file.out, "    /** Pulumi's Node.js runtime cannot send a top-level field of this name. */");
            put!(file.out, "    {}?: never;", field.wire);
        } else {
            file.property(field, Side::Input);
        }
    }
    file.close_interface(resource.open);
}
