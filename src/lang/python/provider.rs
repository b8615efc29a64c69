//! `Provider` and the types of its settings.

use super::classes::{ClassKind, PythonObject, args_class};
use super::fields;
use super::hints::{Defines, FileScope, Hints};
use super::imports::{Depth, Helper};
use super::names::snake;
use super::resource::constructors;
use super::settings::PythonSdk;
use super::text::{class_docstring, quoted};
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::provider::{self, GROUPS, PROVIDER, SettingGroup, SettingType};
use crate::lang::text::put;
use crate::model::ModuleId;

/// The public names of `provider.py`.
pub fn exports(sdk: &PythonSdk) -> Vec<String> {
    let mut names = Vec::new();
    for group in GROUPS {
        names.extend(ClassKind::suffixes(sdk, Side::Input).iter().map(|suffix| format!("{}{suffix}", group.name)));
    }
    names.extend(["Provider".into(), "ProviderArgs".into()]);
    names
}

/// `provider.py`, and `outputs.py` with the output types of its settings.
pub fn files(sdk: &PythonSdk) -> [File; 2] {
    let root = ModuleId::new("", "");
    let file = FileScope::new(sdk, Defines::Module(&root), Depth::Root, []);
    let outputs = file.imports.file_text("The provider's settings, as outputs.", groups(&file, &root, Side::Output));
    [provider_file(sdk, &root), File::new("outputs.py", outputs)]
}

/// The classes of the groups of settings.
fn groups(file: &FileScope, root: &ModuleId, side: Side) -> String {
    let mut out = String::new();
    for group in GROUPS {
        let ty = provider::object_type(group, root);
        for class in ClassKind::all(file.sdk, side) {
            class.print(&mut out, file, &PythonObject::new(file.sdk, &ty));
        }
    }
    out
}

fn provider_file(sdk: &PythonSdk, root: &ModuleId) -> File {
    let file = FileScope::new(sdk, Defines::Module(root), Depth::Root, []);
    let mut out = groups(&file, root, Side::Input);
    let settings = provider::object_type(&PROVIDER, root);
    let arguments = PythonObject {
        name: "Provider",
        description: "The arguments of a Provider.",
        fields: fields::of_type(&settings.fields, false),
        open: false,
    };
    let hints = &Hints::new(&file, &arguments.fields);
    args_class(&mut out, hints, &arguments);
    put!(out, "\n\nclass Provider({}):", hints.helper(Helper::Provider));
    class_docstring(&mut out, PROVIDER.description);
    put!(out, "    _args = ProviderArgs");
    put!(out, "    _variables = {{");
    for group in GROUPS.into_iter().chain([&PROVIDER]) {
        variables(&mut out, hints, group);
    }
    put!(out, "    }}\n");
    constructors(&mut out, hints, &arguments, PROVIDER.description);
    File::new("provider.py", file.imports.file_text("The Kubernetes provider.", out))
}

/// The environment variables that give the defaults of a group's settings, each with the function that parses it.
fn variables(out: &mut String, hints: &Hints, group: &SettingGroup) {
    put!(out, "        {}Args: {{", group.name);
    for setting in group.settings {
        let Some(variable) = setting.variable else { continue };
        let parser = match setting.ty {
            SettingType::Bool => hints.helper(Helper::ParseBool),
            SettingType::Int => "int",
            SettingType::Number => "float",
            SettingType::String | SettingType::Group(_) => "str",
        };
        put!(out, "            {}: ({}, {parser}),", quoted(&snake(setting.wire)), quoted(variable));
    }
    put!(out, "        }},");
}
