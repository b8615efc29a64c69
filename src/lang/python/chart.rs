//! The module of a chart: a TypedDict for each object of its values, and `Chart` and `Release`.

use rustc_hash::FxHashSet;

use super::names;
use super::project::with_notice;
use super::settings::PythonSdk;
use super::text::{class_docstring, docstring, header, quoted, quoted_list};
use crate::lang::chart::{self as shared, Wrapped};
use crate::lang::file::File;
use crate::lang::template::Template;
use crate::lang::text::put;
use crate::model::{Chart, ChartIdentity, ModuleSummary, Type, ValueForm, ValueType, ValuesKey, ValuesObject};

const SHARED: Template = Template::new(include_str!("files/_charts.py.in"));
const HIDDEN_FROM_MYPY: Template = Template::new(include_str!("files/hidden_from_mypy.py.in"));

/// The names that hints use beside those of the objects. In a class, a key of such a name would hide it.
const HINT_NAMES: [&str; 13] = [
    "Any", "False", "Literal", "Mapping", "Nested", "None", "Sequence", "True", "Value", "bool", "float", "int", "str",
];

/// The files that the modules of all charts use, if there is a chart among `modules`.
pub fn shared_files(sdk: &PythonSdk, modules: &[ModuleSummary]) -> Vec<File> {
    if !modules.iter().any(|module| module.is_chart) {
        return Vec::new();
    }
    let options = shared::wrapped(sdk.package).map(|wrapped| options(sdk, &wrapped) + "\n").join("\n");
    // With any other module, mypy reads all of the Kubernetes SDK anyway.
    let is_hidden = modules.iter().all(|module| module.is_chart);
    vec![with_notice("_charts.py", &SHARED.fill(&[("options", &options)])), helm_file(sdk, is_hidden)]
}

/// `_helm.py`, which offers the resources of the official SDK or of this one.
fn helm_file(sdk: &PythonSdk, is_hidden_from_mypy: bool) -> File {
    let mut out = header("The resources that the modules of charts extend.");
    put!(out, "\n__all__ = {}\n", quoted_list(["Chart", "Release", "v3", "v4"]));
    out.extend(is_hidden_from_mypy.then(|| HIDDEN_FROM_MYPY.text()));
    let indent = if is_hidden_from_mypy { "    " } else { "" };
    let root = if sdk.package.builtin { "" } else { "pulumi_kubernetes" };
    put!(out, "{indent}from {root}.helm import v3, v4");
    put!(out, "{indent}from {root}.helm.v3 import Release");
    put!(out, "{indent}from {root}.helm.v4 import Chart");
    File::new("_helm.py", out)
}

/// The TypedDict of a resource's arguments beside `chart` and `values`.
fn options(sdk: &PythonSdk, wrapped: &Wrapped) -> String {
    let mut out = format!("class {}Options(TypedDict, total=False):\n", wrapped.name);
    for field in wrapped.inputs.iter().filter(|field| !matches!(&*field.wire, "chart" | "values")) {
        put!(out, "    {}: {}", names::snake(&field.wire), option_hint(sdk, wrapped, &field.ty));
        docstring(&mut out, "    ", field.description.as_deref().unwrap_or_default());
    }
    out
}

fn option_hint(sdk: &PythonSdk, wrapped: &Wrapped, ty: &Type) -> String {
    let plain = match ty {
        Type::Bool => "bool".into(),
        Type::Int => "int".into(),
        Type::String => "str".into(),
        Type::Asset => "pulumi.Asset | pulumi.Archive".into(),
        Type::List(item) => format!("Sequence[{}]", option_hint(sdk, wrapped, item)),
        Type::Map(entry) => format!("Mapping[str, {}]", option_hint(sdk, wrapped, entry)),
        Type::Object(reference) => {
            let class = format!("{}.{}Args", wrapped.version, reference.name);
            if sdk.has_dicts || !sdk.package.builtin { format!("{class} | {class}Dict") } else { class }
        }
        _ => return "Any".into(),
    };
    format!("Value[{plain}]")
}

pub fn file(sdk: &PythonSdk, chart: &Chart) -> File {
    let ChartIdentity { module, name, version, address, .. } = &chart.identity;
    let mut out = header(&shared::summary(&chart.identity));
    put!(out, "\nfrom __future__ import annotations\n");
    put!(out, "from collections.abc import Mapping, Sequence");
    put!(out, "from typing import TYPE_CHECKING, Any, Literal, TypedDict\n");
    put!(out, "from pulumi import Input, ResourceOptions\n");
    put!(out, "from .. import _charts");
    put!(out, "from .._charts import Nested, Value\n");
    put!(out, "if TYPE_CHECKING:");
    put!(out, "    from typing_extensions import Unpack  # pyright: ignore[reportMissingModuleSource]\n");
    let place = address.as_ref().and_then(|address| address.place());
    put!(out, "NAME = {}", quoted(name));
    put!(out, "VERSION = {}", quoted(version));
    put!(out, "REPOSITORY = {}", optional(place));

    let hidden: FxHashSet<&str> = chart.objects.iter().map(|object| &*object.name).chain(HINT_NAMES).collect();
    for object in &chart.objects {
        typed_dict(&mut out, chart, object, &hidden);
    }
    shared::wrapped(sdk.package).iter().for_each(|wrapped| class(&mut out, chart, wrapped));
    File::new(format!("{}/{}/{}.py", sdk.import_name, Chart::LABEL, names::module(&module.version)), out)
}

fn optional(text: Option<&str>) -> String {
    text.map_or("None".into(), |text| quoted(text).to_string())
}

/// The keys that cannot stand in a class go into a base of it, which is made by a call.
fn typed_dict(out: &mut String, chart: &Chart, object: &ValuesObject, hidden: &FxHashSet<&str>) {
    let is_attribute = |key: &&ValuesKey| {
        key.name.starts_with(|first: char| first.is_ascii_alphabetic())
            && key.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !names::is_keyword(&key.name)
            && !hidden.contains(&*key.name)
    };
    let (attributes, others): (Vec<&ValuesKey>, Vec<&ValuesKey>) = object.keys.iter().partition(is_attribute);
    let name = &object.name;
    let base = if others.is_empty() { "TypedDict".into() } else { format!("_{name}Keys") };
    if !others.is_empty() {
        put!(out, "\n\n{base} = TypedDict(\n    \"{base}\",\n    {{");
        for key in others {
            let remark = if key.name.is_empty() { "  # pyright: ignore[reportGeneralTypeIssues]" } else { "" };
            put!(out, "        {}: {},{remark}", quoted(&key.name), quoted(&hint(chart, &key.ty)));
        }
        put!(out, "    }},\n    total=False,\n)");
    }
    put!(out, "\n\nclass {name}({base}, total=False):");
    if name == Chart::VALUES {
        class_docstring(out, &shared::of_values(chart));
    } else if attributes.is_empty() {
        put!(out, "    pass");
    }
    for key in attributes {
        put!(out, "    {}: {}", key.name, hint(chart, &key.ty));
        docstring(out, "    ", &shared::of_key(key));
    }
}

fn hint(chart: &Chart, ty: &ValueType) -> String {
    let of_form = |form: &ValueForm| match form {
        ValueForm::Boolean => "bool".into(),
        ValueForm::Integer => "int".into(),
        ValueForm::Number => "float".into(),
        ValueForm::String => "str".into(),
        ValueForm::Choice(choices) => format!("Literal{}", quoted_list(choices)),
        ValueForm::List(item) => format!("Sequence[{}]", hint(chart, item)),
        ValueForm::Map(entry) => format!("Mapping[str, {}]", hint(chart, entry)),
        &ValueForm::Object(position) => object_hint(&chart.objects[position]),
    };
    let is_nested =
        ty.0.iter().any(|form| matches!(form, ValueForm::List(_) | ValueForm::Map(_) | ValueForm::Object(_)));
    let forms = ty.0.iter().map(of_form).collect::<Vec<_>>().join(" | ");
    if ty.is_any() { "Any".into() } else { format!("{}[{forms}]", if is_nested { "Nested" } else { "Value" }) }
}

/// mypy knows no TypedDict with further keys. In this union an editor still offers the listed ones.
fn object_hint(object: &ValuesObject) -> String {
    format!("{}{}", object.name, if object.is_open { " | Mapping[str, Any]" } else { "" })
}

fn class(out: &mut String, chart: &Chart, wrapped: &Wrapped) {
    let (identity, name) = (&chart.identity, wrapped.name);
    put!(out, "\n\nclass {name}(_charts.{name}):");
    class_docstring(out, &shared::of_class(identity, wrapped));
    if let Some(address) = &identity.address {
        let repository = if address.repository.is_some() { "REPOSITORY" } else { "None" };
        put!(out, "    _address = _charts.Address({}, VERSION, {repository})\n", quoted(&address.chart));
    }
    put!(out, "    if TYPE_CHECKING:\n");
    put!(out, "        def __init__(");
    put!(out, "            self,");
    put!(out, "            resource_name: str,");
    put!(out, "            opts: ResourceOptions | None = None,");
    put!(out, "            *,");
    put!(out, "            chart: Input[str]{},", if identity.address.is_some() { " | None = None" } else { "" });
    put!(out, "            values: Nested[{}] = None,", object_hint(chart.values()));
    put!(out, "            **options: Unpack[_charts.{name}Options],");
    put!(out, "        ) -> None: ...");
}
