//! The Python SDK.

mod aliases;
mod classes;
mod hints;
mod index;
mod project;
mod provider;
mod resource;
mod text;

use self::hints::Scope;
use super::{File, Part};
use crate::model::{Field, Module, ModuleId, ObjectType, Package};
use crate::names::python as names;

pub fn files(package: &Package, part: &Part) -> Vec<File> {
    let in_module = |id: &ModuleId, name: &str, text| File::new(format!("{}/{name}.py", folder(package, id)), text);
    let all_in =
        |id, files: Vec<(String, String)>| files.into_iter().map(|(name, text)| in_module(id, &name, text)).collect();
    match part {
        Part::Resource(resource) => {
            vec![in_module(&resource.module, &resource.identity.file, resource::file(package, resource))]
        }
        Part::Inputs(module) => all_in(&module.id, inputs(package, module)),
        Part::Outputs(module) => all_in(&module.id, outputs(package, module)),
        Part::Index(module) => vec![in_module(&module.id, "__init__", index::version(module))],
        Part::Root(modules) => project::files(package, modules),
        Part::Whole(_) => Vec::new(),
    }
}

fn folder(package: &Package, id: &ModuleId) -> String {
    format!("{}/{}/{}", names::package(package), names::module(&id.label), names::module(&id.version))
}

/// Whether the module offers the official SDK's `meta/v1` types as its own, as crd2pulumi's does.
fn lends_meta(package: &Package, module: &Module) -> bool {
    module.id.is_meta() && !package.builtin && package.settings.mimics_crd2pulumi()
}

fn inputs(package: &Package, module: &Module) -> Vec<(String, String)> {
    let scope = Scope::of_types(package, module);
    let suffixes = if scope.has_dicts() { &["Args", "ArgsDict"][..] } else { &["Args"] };
    let aliases_fit = aliases::fit(module, suffixes);
    let mut body = String::with_capacity(2 * text_estimate(module));
    for each in &module.enums {
        classes::enumeration(&mut body, &scope, each);
    }
    for each in &module.types {
        classes::input_type(&mut body, &scope, each, aliases_fit);
    }
    let lent = lends_meta(package, module).then_some("from pulumi_kubernetes.meta.v1._inputs import *");
    let mut files = if aliases_fit { Vec::new() } else { aliases::apart(module, "_inputs", suffixes, &mut body) };
    files.push(("_inputs".into(), scope.file(&format!("The input types of {}.", module.id), lent, body)));
    files
}

fn outputs(package: &Package, module: &Module) -> Vec<(String, String)> {
    let scope = Scope::of_types(package, module);
    let aliases_fit = aliases::fit(module, &[""]);
    let mut body = String::with_capacity(text_estimate(module));
    for each in &module.types {
        classes::output_type(&mut body, &scope, each, aliases_fit);
    }
    let enums = module.enums.iter().map(|each| format!("from ._inputs import {0} as {0}", each.name));
    let lent = lends_meta(package, module).then(|| "from pulumi_kubernetes.meta.v1.outputs import *".to_owned());
    let imports: Vec<String> = enums.chain(lent).collect();
    let mut files = if aliases_fit { Vec::new() } else { aliases::apart(module, "outputs", &[""], &mut body) };
    files.push((
        "outputs".into(),
        scope.file(&format!("The output types of {}.", module.id), imports.iter().map(String::as_str), body),
    ));
    files
}

/// Of one class for each type. These files run to megabytes, and growing them step by step costs as much as printing.
fn text_estimate(module: &Module) -> usize {
    let of_field = |field: &Field| 200 + field.description.as_ref().map_or(0, |text| text.len() * 5 / 4);
    let of_type = |each: &ObjectType| {
        let aliases: usize = each.aliases.iter().map(|alias| alias.len() + each.name.len() + 16).sum();
        400 + aliases + each.fields.iter().map(of_field).sum::<usize>()
    };
    module.types.iter().map(of_type).sum()
}
