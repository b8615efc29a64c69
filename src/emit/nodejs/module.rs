//! The resources and enums of one module. Its code is a table, from which `_runtime.js` makes the classes.

use super::text::{Pair, Quoted, array, comment, key, quote};
use super::types::{Declarations, Side};
use super::{has_enums, lends_meta};
use crate::emit::{File, docs, put};
use crate::model::{Field, Module, Package, Resource};
use crate::names::nodejs as names;

const OPTIONS: &str = "opts?: pulumi.CustomResourceOptions";

pub fn files(package: &Package, module: &Module) -> Vec<File> {
    let folder = names::folder(&module.id);
    let mut index = Pair::new();
    let mut declarations = Declarations::new(package, &module.id, None);
    put!(index.code, "const runtime = require(\"../../_runtime\");");
    for resource in &module.resources {
        definition(&mut index.code, resource);
        class(&mut declarations, resource);
        arguments(&mut declarations, resource);
    }
    if lends_meta(package, &module.id) {
        ["ObjectMeta", "ObjectMetaPatch"].iter().for_each(|name| declarations.lend(name, Side::Input));
    }
    for each in &module.enums {
        put!(index.code, "\nexports.{0} = require(\"../../types/enums/{folder}\").{0};", each.name);
        put!(declarations.out, "\nexport {{ {} }} from \"../../types/enums/{folder}\";", each.name);
    }
    index.declarations = declarations.finish();

    let mut files = Vec::from(index.files(&format!("{folder}/index")));
    if !module.enums.is_empty() || module.resources.iter().any(|each| has_enums(package, &each.identity.gvk.group)) {
        files.extend(enums(module).files(&format!("types/enums/{folder}/index")));
    }
    files
}

/// The import path that a resource has to itself in crd2pulumi's packages.
pub fn forwarders(resource: &Resource) -> [File; 2] {
    let name = &resource.identity.name;
    let mut pair = Pair::new();
    put!(pair.code, "exports.{name} = require(\"./index\").{name};");
    put!(pair.declarations, "export {{ {name}, {name}Args }} from \"./index\";");
    pair.files(&format!("{}/{}", names::folder(&resource.module), names::file(&resource.identity)))
}

fn definition(mut out: &mut String, resource: &Resource) {
    let Resource { identity, inputs, outputs, .. } = resource;
    put!(out, "\nexports.{0} = runtime.resource(\"{0}\", {{", identity.name);
    put!(out, "    token: {},", Quoted(&identity.token));
    out.push_str("    constants: {");
    let constants = inputs.iter().filter_map(|field| Some((&field.wire, field.constant.as_ref()?)));
    for (index, (wire, constant)) in constants.enumerate() {
        out.push_str(if index > 0 { ", " } else { " " });
        key(out, wire);
        out.push_str(": ");
        quote(out, constant);
    }
    put!(out, " }},");

    let is_input = |field: &Field| inputs.iter().any(|input| input.wire == field.wire);
    list(out, "inputs", wires(inputs, |field| field.constant.is_none()));
    list(out, "required", wires(inputs, |field| field.required && !names::is_dropped(&field.wire)));
    list(out, "outputs", wires(outputs, |field| !is_input(field)));
    list(out, "secrets", wires(inputs, |field| field.secret));
    list(out, "aliases", identity.aliases.iter().map(String::as_str));
    if resource.open {
        put!(out, "    open: true,");
    }
    put!(out, "}});");
}

fn wires(fields: &[Field], wanted: impl Fn(&Field) -> bool) -> impl Iterator<Item = &str> {
    fields.iter().filter(move |field| wanted(field)).map(|field| &*field.wire)
}

/// Prints nothing for an empty list.
fn list<'a>(out: &mut String, name: &str, items: impl Iterator<Item = &'a str>) {
    let mut items = items.peekable();
    if items.peek().is_some() {
        out.extend(["    ", name, ": "]);
        array(out, items);
        out.push_str(",\n");
    }
}

fn class<'a>(file: &mut Declarations<'a>, resource: &'a Resource) {
    let name = &resource.identity.name;
    let deprecated = resource.identity.deprecation.as_ref().map(|_| "@deprecated");
    let optional = if resource.inputs.iter().any(|field| field.required) { "" } else { "?" };
    put!(file.out);
    comment(&mut file.out, "", &docs::of_resource(resource), deprecated);
    put!(file.out, "export declare class {name} extends pulumi.CustomResource {{");
    put!(file.out, "    constructor(name: string, args{optional}: {name}Args, {OPTIONS});");
    put!(file.out, "    /** Reads an existing object. Its `id` is `<namespace>/<name>`, or the name alone. */");
    put!(file.out, "    static get(name: string, id: pulumi.Input<pulumi.ID>, {OPTIONS}): {name};");
    put!(file.out, "    static isInstance(obj: any): obj is {name};");
    for field in resource.outputs.iter().filter(|field| !names::is_of_resources(&field.wire)) {
        file.resource_output(field);
    }
    put!(file.out, "}}");
}

fn arguments<'a>(file: &mut Declarations<'a>, resource: &'a Resource) {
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

fn enums(module: &Module) -> Pair {
    let mut pair = Pair::new();
    for each in &module.enums {
        put!(pair.code, "\nexports.{} = {{", each.name);
        put!(pair.declarations, "\nexport declare const {}: {{", each.name);
        for value in &each.values {
            put!(pair.code, "    {value}: {},", Quoted(value));
            put!(pair.declarations, "    readonly {value}: {};", Quoted(value));
        }
        put!(pair.code, "}};");
        put!(pair.declarations, "}};\nexport type {0} = (typeof {0})[keyof typeof {0}];", each.name);
    }
    pair
}
