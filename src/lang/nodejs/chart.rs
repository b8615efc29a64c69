//! The module of a chart: an interface for each object of its values, and `Chart` and `Release`.

use super::js_and_ts::JsAndTs;
use super::names::{self, UPSTREAM};
use super::settings::NodeSdk;
use super::text::{comment, key, quoted};
use crate::lang::chart::{self as shared, Wrapped};
use crate::lang::file::File;
use crate::lang::text::put;
use crate::model::{Chart, ChartIdentity, ValueForm, ValueType, ValuesObject};

pub fn files(sdk: &NodeSdk, chart: &Chart) -> Vec<File> {
    let ChartIdentity { module, name, version, address, .. } = &chart.identity;
    let root = if sdk.package.builtin { "../.." } else { UPSTREAM };
    let mut code = JsAndTs::new();
    put!(code.ts, "import type * as pulumi from \"../../_pulumi\";");
    let wrapped = shared::wrapped(sdk.package);
    for Wrapped { version, .. } in &wrapped {
        put!(code.js, "const {version} = require(\"{root}/helm/{version}\");");
        put!(code.ts, "import * as {version} from \"{root}/helm/{version}\";");
    }
    if address.is_some() {
        put!(code.js, "const {{ withDefaults }} = require(\"../../_charts\");");
        put!(code.ts, "import {{ withDefaults }} from \"../../_charts\";");
    }

    put!(code.ts);
    comment(&mut code.ts, "", &shared::summary(&chart.identity), None);
    code.constant("NAME", "string", &quoted(name).to_string());
    code.constant("VERSION", "string", &quoted(version).to_string());
    match address.as_ref().and_then(|address| address.place()) {
        Some(place) => code.constant("REPOSITORY", "string", &quoted(place).to_string()),
        None => code.constant("REPOSITORY", "undefined", "undefined"),
    }
    if let Some(address) = address {
        let repository = address.repository.as_ref().map(|url| format!(", repository: {}", quoted(url)));
        let fields = format!(
            "chart: {}, version: {}{}",
            quoted(&address.chart),
            quoted(version),
            repository.unwrap_or_default()
        );
        put!(code.js, "\nconst address = {{ {fields} }};");
        put!(code.ts, "\nconst address = {{ {fields} }};");
    }

    put!(code.ts, "\n/** What a key of the values takes. With `null`, Helm removes the key's default. */");
    put!(code.ts, "export type Value<T> = pulumi.Input<T | null | undefined>;");
    for object in chart.objects.iter().rev() {
        interface(&mut code.ts, chart, object);
    }
    wrapped.iter().for_each(|wrapped| class(&mut code, &chart.identity, wrapped));
    code.files(&format!("{}/index", names::folder(module))).into()
}

fn interface(out: &mut String, chart: &Chart, object: &ValuesObject) {
    put!(out);
    if object.name == Chart::VALUES {
        comment(out, "", &shared::of_values(chart), None);
    }
    put!(out, "export interface {} {{", object.name);
    for each in &object.keys {
        comment(out, "    ", &shared::of_key(each), None);
        // Every object has these members, so one that leaves the key out must still fit.
        let inherited = if names::is_object_member(&each.name) { " | Function" } else { "" };
        put!(out, "    {}?: {}{inherited};", key(&each.name), type_of(chart, &each.ty));
    }
    if object.is_open {
        put!(out, "    [key: string]: any;");
    } else if object.keys.is_empty() {
        put!(out, "    [key: string]: never;");
    }
    put!(out, "}}");
}

fn type_of(chart: &Chart, ty: &ValueType) -> String {
    let of_form = |form: &ValueForm| match form {
        ValueForm::Boolean => "boolean".into(),
        ValueForm::Integer | ValueForm::Number => "number".into(),
        ValueForm::String => "string".into(),
        ValueForm::Choice(choices) => {
            choices.iter().map(|text| quoted(text).to_string()).collect::<Vec<_>>().join(" | ")
        }
        ValueForm::List(item) => format!("readonly {}[]", type_of(chart, item)),
        ValueForm::Map(entry) => format!("{{ [key: string]: {} }}", type_of(chart, entry)),
        &ValueForm::Object(position) => chart.objects[position].name.to_string(),
    };
    if ty.is_any() {
        "any".into()
    } else {
        format!("Value<{}>", ty.0.iter().map(of_form).collect::<Vec<_>>().join(" | "))
    }
}

fn class(code: &mut JsAndTs, identity: &ChartIdentity, wrapped: &Wrapped) {
    let Wrapped { name, version, .. } = *wrapped;
    let options = if name == "Chart" { "ComponentResourceOptions" } else { "CustomResourceOptions" };
    let (optional, args) = if identity.address.is_some() { ("?", "withDefaults(args, address)") } else { ("", "args") };
    let JsAndTs { js, ts } = code;
    put!(ts, "\nexport interface {name}Args extends Omit<{version}.{name}Args, \"chart\" | \"values\"> {{");
    put!(ts, "    chart{optional}: pulumi.Input<string>{};", if optional.is_empty() { "" } else { " | undefined" });
    put!(ts, "    values?: pulumi.Input<Values | undefined>;");
    put!(ts, "}}\n");
    comment(ts, "", &shared::of_class(identity, wrapped), None);
    put!(ts, "export class {name} extends {version}.{name} {{");
    put!(ts, "    constructor(name: string, args{optional}: {name}Args, opts?: pulumi.{options}) {{");
    put!(ts, "        super(name, {args}, opts);");
    put!(ts, "    }}\n}}");

    put!(js, "\nexports.{name} = class {name} extends {version}.{name} {{");
    put!(js, "    constructor(name, args, opts) {{");
    put!(js, "        super(name, {args}, opts);");
    put!(js, "    }}\n}};");
}
