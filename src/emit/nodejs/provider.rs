//! `Provider` and the types of its settings.

use super::OFFICIAL;
use super::text::{Pair, comment};
use crate::emit::put;
use crate::model::Package;
use crate::model::provider::{GROUPS, Group, Kind, PROVIDER};

/// The module `provider`, if the package has one. crd2pulumi's packages do, and here it is the official one.
pub fn pair(package: &Package) -> Option<Pair> {
    let mut pair = Pair::new();
    if !package.builtin {
        put!(pair.code, "exports.Provider = require(\"{OFFICIAL}/provider\").Provider;");
        put!(pair.declarations, "export {{ Provider, ProviderArgs }} from \"{OFFICIAL}/provider\";");
        return package.settings.mimics_crd2pulumi().then_some(pair);
    }
    put!(pair.code, "const runtime = require(\"./_runtime\");\nconst inputs = require(\"./types/input\");\n");
    table(&mut pair.code, "Provider", "provider", &PROVIDER);

    let mut out = &mut pair.declarations;
    put!(out, "import {{ Input, ProviderResource, ResourceOptions }} from \"@pulumi/pulumi\";");
    put!(out, "import * as inputs from \"./types/input\";\n");
    comment(out, "", PROVIDER.description, None);
    put!(out, "export declare class Provider extends ProviderResource {{");
    put!(out, "    constructor(name: string, args?: ProviderArgs, opts?: ResourceOptions);");
    put!(out, "    static isInstance(obj: any): obj is Provider;\n}}\n");
    interface(out, "ProviderArgs", &PROVIDER);
    Some(pair)
}

/// The groups of settings, which open `types/input`.
pub fn groups() -> Pair {
    let mut pair = Pair::new();
    put!(pair.code, "const runtime = require(\"../_runtime\");");
    // No group's namespace can have this name, as one could have `pulumi`.
    put!(pair.declarations, "import {{ Input }} from \"@pulumi/pulumi\";");
    for group in GROUPS {
        let (name, defaults) = (group.name, defaults(group));
        put!(pair.code);
        table(&mut pair.code, &defaults, "defaults", group);

        put!(pair.declarations);
        comment(&mut pair.declarations, "", group.description, None);
        interface(&mut pair.declarations, name, group);
        put!(pair.declarations, "/** Fills in the settings that the environment has. */");
        put!(pair.declarations, "export declare function {defaults}(val: {name}): {name};");
    }
    pair
}

/// The function that completes a group's settings.
fn defaults(group: &Group) -> String {
    format!("{}{}ProvideDefaults", group.name[..1].to_ascii_lowercase(), &group.name[1..])
}

fn type_name(kind: Kind) -> String {
    match kind {
        Kind::Bool => "boolean".into(),
        Kind::Int | Kind::Number => "number".into(),
        Kind::String => "string".into(),
        Kind::Group(group) => format!("inputs.{}", group.name),
    }
}

/// Exports what the runtime's function `maker` makes of the settings.
fn table(mut out: &mut String, name: &str, maker: &str, group: &Group) {
    put!(out, "exports.{name} = runtime.{maker}({{");
    for setting in group.settings {
        let (wire, ty) = (setting.wire, type_name(setting.kind));
        match (setting.kind, setting.variable) {
            (Kind::Group(inner), _) => {
                put!(out, "    {wire}: {{ type: \"object\", complete: inputs.{} }},", defaults(inner))
            }
            (_, Some(variable)) => put!(out, "    {wire}: {{ type: \"{ty}\", variable: \"{variable}\" }},"),
            (_, None) => put!(out, "    {wire}: {{ type: \"{ty}\" }},"),
        }
    }
    put!(out, "}});");
}

fn interface(mut out: &mut String, name: &str, group: &Group) {
    put!(out, "export interface {name} {{");
    for setting in group.settings {
        comment(out, "    ", &setting.docs(), None);
        put!(out, "    {}?: Input<{} | undefined>;", setting.wire, type_name(setting.kind));
    }
    put!(out, "}}");
}
