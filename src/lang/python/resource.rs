//! The file of one resource: its arguments and its class.

use super::classes::{PythonObject, args_class, getter, parameter, parameter_docs, unknown_parameter};
use super::fields::{self, PythonField};
use super::hints::{Defines, FileScope, HintUse, Hints};
use super::imports::{Depth, Helper};
use super::names;
use super::settings::PythonSdk;
use super::text::{class_docstring, docstring, quoted, quoted_list};
use crate::lang::docs;
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::put;
use crate::model::{Category, Resource};

pub fn file(sdk: &PythonSdk, resource: &Resource) -> File {
    let identity = &resource.identity;
    let name = &*identity.name;
    let outputs = fields::of_resource(resource);
    let arguments = PythonObject {
        name: &names::args_stem(identity),
        description: &format!("The arguments of a {name}."),
        fields: fields::of_arguments(&resource.inputs, &outputs),
        open: resource.open,
    };
    let taken = outputs.iter().map(|field| &*field.name).chain([name]);
    let file = FileScope::new(sdk, Defines::NoType, Depth::Module, taken);
    let hints = &Hints::new(&file, &outputs);

    let mut out = String::with_capacity(6 << 10);
    put!(out, "\n__all__ = {}", quoted_list([name, &names::args_class(identity)]));
    args_class(&mut out, hints, &arguments);
    out.push_str("\n\n");
    if let Some(reason) = docs::deprecation(resource) {
        put!(out, "@{}({})", hints.helper(Helper::Deprecated), quoted(reason));
    }
    let base = if resource.category == Category::Component { Helper::Component } else { Helper::Resource };
    put!(out, "class {name}({}):", hints.helper(base));
    let description = docs::of_resource(resource);
    class_docstring(&mut out, &description);
    kind_attribute(&mut out, hints, resource, &arguments.fields);
    constructors(&mut out, hints, &arguments, &description);
    for field in &outputs {
        getter(&mut out, hints, field, Side::Output, "", |out| hints.of_resource_output(out, field));
    }
    let text = file.imports.file_text(&format!("{name} of {}.", identity.gvk.api_version()), out);
    File::new(format!("{}.py", identity.file), text).about(&identity.gvk)
}

/// What the runtime needs to register a resource of this class.
fn kind_attribute(out: &mut String, hints: &Hints, resource: &Resource, arguments: &[PythonField]) {
    let identity = &resource.identity;
    let constant = |field: &PythonField| Some(format!("{}: {}", quoted(&field.name), quoted(field.constant.as_ref()?)));
    let constants: Vec<String> = arguments.iter().filter_map(constant).collect();
    let secrets: Vec<&str> = arguments.iter().filter(|field| field.secret).map(|field| &*field.name).collect();

    put!(out, "    _kind = {}(", hints.helper(Helper::Kind));
    put!(out, "        {},", quoted(&identity.token));
    put!(out, "        {},", names::args_class(identity));
    put!(out, "        constants={{{}}},", constants.join(", "));
    if !identity.aliases.is_empty() {
        put!(out, "        aliases=[");
        for alias in &identity.aliases {
            put!(out, "            {},", quoted(alias));
        }
        put!(out, "        ],");
    }
    if !secrets.is_empty() {
        put!(out, "        secrets={},", quoted_list(secrets));
    }
    if resource.has_loose_objects {
        put!(out, "        has_loose_objects=True,");
    }
    if identity.builtin {
        put!(out, "        is_builtin=True,");
    }
    put!(out, "    )\n");
}

/// The two forms of a resource's constructor: with the fields as arguments, and with an Args object.
/// Each has the resource's `description`, since an editor shows the form that is called and not the class.
pub fn constructors(out: &mut String, hints: &Hints, arguments: &PythonObject, description: &str) {
    let (overload, any) = (hints.helper(Helper::Overload), hints.helper(Helper::Any));
    let opts = format!("opts: {} | None = None", hints.helper(Helper::ResourceOptions));
    let mut resource_name = "resource_name: ".to_owned();
    hints.builtin(&mut resource_name, "str");

    put!(out, "    @{overload}");
    put!(out, "    def __init__(");
    put!(out, "        self,");
    put!(out, "        {resource_name},");
    put!(out, "        {opts},");
    if arguments.fields.iter().any(|field| field.required) {
        put!(out, "        *,");
    }
    for field in &arguments.fields {
        parameter(out, hints, field, HintUse::Argument);
    }
    if arguments.open {
        unknown_parameter(out, hints);
    }
    put!(out, "    ) -> None:");
    parameter_docs(out, description, &arguments.fields);
    put!(out, "        ...");
    put!(out);
    put!(out, "    @{overload}");
    put!(out, "    def __init__(self, {resource_name}, args: {}Args, {opts}) -> None:", arguments.name);
    docstring(out, "        ", docs::first_sentence(description));
    put!(out, "        ...");
    put!(out);
    put!(out, "    def __init__(self, {resource_name}, *args: {any}, **kwargs: {any}) -> None:");
    put!(out, "        self._construct(resource_name, args, kwargs)");
}
