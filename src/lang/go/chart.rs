//! The package of a chart: a struct for each object of its values, and `NewChart` and `NewRelease`.

use rustc_hash::FxHashMap;

use super::names::{self, OTHER_FIELDS};
use super::package::PULUMI;
use super::settings::GoSdk;
use super::text::{doc_comment, field_comment, quoted, with_notice};
use crate::lang::chart::{self as shared, Wrapped};
use crate::lang::file::{File, in_folder};
use crate::lang::template::Template;
use crate::lang::text::put;
use crate::model::{Chart, ChartAddress, ChartIdentity, Field, Type, ValueForm, ValueType, ValuesObject};
use crate::names::{class, pascal};

const VALUES: Template = Template::new(include_str!("files/values.go.in"));
const CLASS: Template = Template::new(include_str!("files/typedChart.go.in"));
const REPOSITORY: Template = Template::new(include_str!("files/chartRepository.go.in"));

pub fn files(sdk: &GoSdk, chart: &Chart) -> Vec<File> {
    let module = &chart.identity.module;
    let package = format!("package {}\n", names::package_name(module));
    let imports = format!("import (\n\t\"fmt\"\n\t\"maps\"\n\t\"reflect\"\n\n\t\"{PULUMI}\"\n)");
    let mut values = format!("{package}\nimport \"{PULUMI}\"\n");
    chart.objects.iter().rev().for_each(|object| structure(&mut values, chart, object));
    let files = vec![
        with_notice("chart.go", &resources(sdk, &chart.identity, &package)),
        with_notice("inputs.go", &format!("{package}\n{imports}\n\n{}", VALUES.text())),
        with_notice("values.go", &values),
    ];
    in_folder(&format!("{}/{}", sdk.root_folder, names::folder(module)), files)
}

fn resources(sdk: &GoSdk, identity: &ChartIdentity, package: &str) -> String {
    let ChartIdentity { name, version, address, .. } = identity;
    let has_repository = address.as_ref().is_some_and(|address| address.repository.is_some());
    let mut out = String::new();
    doc_comment(&mut out, &shared::summary(identity));
    put!(out, "{package}\nimport ({}", if has_repository { "\n\t\"cmp\"\n" } else { "" });
    put!(out, "\t\"{PULUMI}\"\n");
    for version in ["v3", "v4"] {
        put!(out, "\thelm{version} \"{}/helm/{version}\"", sdk.provider_root());
    }
    put!(out, ")\n\nconst (");
    put!(out, "\tName       = {}", quoted(name));
    put!(out, "\tVersion    = {}", quoted(version));
    put!(out, "\tRepository = {}", quoted(address.as_ref().and_then(ChartAddress::place).unwrap_or_default()));
    put!(out, ")");
    for wrapped in shared::wrapped(sdk.package) {
        let helm = format!("helm{}", wrapped.version);
        let mut comment = String::new();
        doc_comment(&mut comment, &shared::of_class(identity, &wrapped));
        let defaults = address.as_ref().map(|address| defaults(address, &wrapped)).unwrap_or_default();
        let names = [("Class", wrapped.name), ("helm", &helm)];
        let parts = [("fields", &*arguments(&wrapped, &helm)), ("comment", &comment), ("defaults", &defaults)];
        out.extend(["\n", &CLASS.fill(&[&names[..], &parts].concat())]);
        out.extend(has_repository.then(|| format!("\n{}", REPOSITORY.fill(&names))));
    }
    out
}

fn defaults(address: &ChartAddress, wrapped: &Wrapped) -> String {
    let (chart, mut out) = (format!("pulumi.String({})", quoted(&address.chart)), String::new());
    put!(out, "\tif official.Chart == nil {{\n\t\tofficial.Chart = {chart}\n\t}}");
    put!(out, "\tif official.Version == nil {{\n\t\tofficial.Version = pulumi.String(Version)\n\t}}");
    if address.repository.is_some() {
        put!(out, "\t// Another chart, such as a folder or a mirror, is not in the pinned repository.");
        put!(out, "\tif official.Chart == {chart} {{");
        put!(out, "\t\tofficial.RepositoryOpts = with{}Repository(official.RepositoryOpts)\n\t}}", wrapped.name);
    }
    out
}

fn arguments(wrapped: &Wrapped, helm: &str) -> String {
    let mut out = String::new();
    for Field { wire, ty, description, .. } in &wrapped.inputs {
        let ty = match (&**wire, ty) {
            ("chart", _) => "pulumi.StringInput".into(),
            ("values", _) => format!("Object[{}]", Chart::VALUES),
            (_, Type::Object(reference)) => format!("{helm}.{}PtrInput", reference.name),
            (_, Type::Bool | Type::Int | Type::String) => format!("pulumi.{}PtrInput", element_name(ty)),
            _ => format!("pulumi.{}Input", element_name(ty)),
        };
        field_comment(&mut out, description.as_deref().unwrap_or_default());
        put!(out, "\t{} {ty}", pascal(wire));
    }
    out
}

/// The start of the names that Pulumi has for the inputs of a type, such as `StringArrayMap`.
fn element_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "Bool".into(),
        Type::Int => "Int".into(),
        Type::String => "String".into(),
        Type::Asset => "AssetOrArchive".into(),
        Type::List(item) => element_name(item) + "Array",
        Type::Map(entry) => element_name(entry) + "Map",
        _ => String::new(),
    }
}

/// A comment or an empty line stands before each field, so that gofmt has no columns to align.
fn structure(out: &mut String, chart: &Chart, object: &ValuesObject) {
    let name = &object.name;
    put!(out);
    if name == Chart::VALUES {
        doc_comment(out, &shared::of_values(chart));
    }
    put!(out, "type {name} struct {{");
    let mut counts: FxHashMap<String, usize> = [(OTHER_FIELDS.into(), 1)].into_iter().collect();
    for (position, key) in object.keys.iter().enumerate() {
        let comment = shared::of_key(key);
        out.push_str(if position > 0 && comment.trim().is_empty() { "\n" } else { "" });
        field_comment(out, &comment);
        // A name in PascalCase has no `_`, so a numbered one is free.
        let field = class(&key.name);
        let count = *counts.entry(field.clone()).and_modify(|count| *count += 1).or_insert(1);
        let number = if count > 1 { format!("_{count}") } else { String::new() };
        put!(out, "\t{field}{number} {} `helm:{}`", field_type(chart, &key.ty), quoted(&key.name));
    }
    field_comment(out, if object.is_open { "Further keys." } else { "Keys that these types lack." });
    put!(out, "\t{OTHER_FIELDS} pulumi.Map\n}}\n");
    // On one line, gofmt would break it if the name is long.
    put!(out, "func ({name}) object({name}) {{\n}}");
}

/// Go has no unions. A key that takes an object has that type, and any other that takes several forms is untyped.
fn field_type(chart: &Chart, ty: &ValueType) -> String {
    let object_of = |ty: &ValueType| {
        ty.0.iter()
            .find_map(|form| if let &ValueForm::Object(at) = form { Some(&chart.objects[at].name) } else { None })
    };
    let of_objects = |form: &ValueForm| match form {
        ValueForm::List(item) => Some(format!("List[{}]", object_of(item)?)),
        ValueForm::Map(entry) => Some(format!("Dict[{}]", object_of(entry)?)),
        _ => None,
    };
    let typed = object_of(ty).map(|name| format!("Object[{name}]")).or_else(|| ty.0.iter().find_map(of_objects));
    let input = match &ty.0[..] {
        [ValueForm::List(item)] => scalar_name(item).map(|name| format!("{name}Array")),
        [ValueForm::Map(entry)] => scalar_name(entry).map(|name| format!("{name}Map")),
        _ => scalar_name(ty).map(|name| format!("{name}Ptr")),
    };
    typed.unwrap_or_else(|| format!("pulumi.{}Input", input.unwrap_or_default()))
}

fn scalar_name(ty: &ValueType) -> Option<&'static str> {
    match &ty.0[..] {
        [ValueForm::Boolean] => Some("Bool"),
        [ValueForm::Integer] => Some("Int"),
        [ValueForm::Number] => Some("Float64"),
        [ValueForm::String | ValueForm::Choice(_)] => Some("String"),
        _ => None,
    }
}
