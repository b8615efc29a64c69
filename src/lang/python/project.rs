//! The root of the Python package: the runtime, the indexes of groups, and the modules that no schema describes.

use std::collections::BTreeMap;

use super::imports::Depth;
use super::index::{ExportedFile, Exports};
use super::local_components::{ComponentFile, KUSTOMIZE, YAML};
use super::settings::PythonSdk;
use super::text::{header, quoted};
use super::{chart, names, provider, pyproject, readme};
use crate::lang::custom_resource::{CUSTOM_RESOURCES, CustomResource};
use crate::lang::file::{File, NOTICE, description, in_folder};
use crate::lang::template::Template;
use crate::lang::text::put;
use crate::model::{Chart, ModuleSummary};

const RUNTIME: Template = Template::new(include_str!("files/_runtime.py"));
const MYPY_PLUGIN: Template = Template::new(include_str!("files/_mypy.py"));
const CUSTOM_RESOURCE: Template = Template::new(include_str!("files/CustomResource.py.in"));
const MANIFESTS: Template = Template::new(include_str!("files/builtin/_manifests.py"));
const UPSTREAM_PROVIDER: Template = Template::new(include_str!("files/upstream_provider.py"));
const UPSTREAM_UTILITIES: Template = Template::new(include_str!("files/upstream_utilities.py"));

/// The components that stand beside the versions of a group, which has the name of their file.
const GROUP_COMPONENTS: [ComponentFile; 2] = [KUSTOMIZE, YAML];

pub fn files(sdk: &PythonSdk, modules: &[ModuleSummary]) -> Vec<File> {
    let groups = groups(sdk, modules);
    let mut files =
        vec![with_notice("_runtime.py", &RUNTIME.text()), File::new("py.typed", ""), plugin_file(sdk), utilities(sdk)];
    if sdk.has_dicts {
        files.push(with_notice("_mypy.py", &MYPY_PLUGIN.text()));
    }
    let mut root = Exports { modules: groups.keys().cloned().collect(), ..Exports::default() };
    if sdk.package.builtin {
        files.extend(CUSTOM_RESOURCES.iter().map(custom_resource));
        files.extend(provider::files(sdk));
        files.push(with_notice("_manifests.py", &MANIFESTS.text()));
        for component in GROUP_COMPONENTS {
            files.extend(in_folder(component.stem, vec![component.file()]));
        }
        // A group of this name has a folder, which Python prefers to the file.
        if !groups.contains_key("outputs") {
            root.modules.push("outputs".into());
        }
        root.files.push(ExportedFile { stem: "provider".into(), classes: provider::exports(sdk) });
    } else if sdk.reexports_upstream {
        files.push(with_notice("provider.py", &UPSTREAM_PROVIDER.text()));
        root.files
            .push(ExportedFile { stem: "provider".into(), classes: vec!["Provider".into(), "ProviderArgs".into()] });
    }
    files.extend(chart::shared_files(sdk, modules));
    for (group, exports) in &groups {
        let is_of_charts = group == Chart::LABEL && modules.iter().any(|module| module.is_chart);
        let summary =
            if is_of_charts { "Helm charts with typed values.".into() } else { format!("The versions of {group}.") };
        let text = exports.text(&summary, Depth::Group, &[]);
        files.push(File::new(format!("{group}/__init__.py"), text));
    }
    files.push(root_index(sdk, modules, &root));

    let mut files = in_folder(&sdk.import_name, files);
    files.extend([pyproject::file(sdk), readme::file(sdk, modules)]);
    if let Some(folder) = pyproject::plugin_folder(sdk) {
        files.extend(in_folder(&folder, vec![plugin_file(sdk)]));
    }
    files
}

fn plugin_file(sdk: &PythonSdk) -> File {
    File::pulumi_plugin(sdk.package.builtin, &sdk.package.settings.provider_version)
}

pub fn with_notice(path: &str, text: &str) -> File {
    File::new(path, format!("# {NOTICE}\n{text}"))
}

/// What each group's package offers, by its folder.
fn groups(sdk: &PythonSdk, modules: &[ModuleSummary]) -> BTreeMap<String, Exports> {
    let mut groups: BTreeMap<String, Exports> = BTreeMap::new();
    for ModuleSummary { id, .. } in modules {
        groups.entry(names::module(&id.label)).or_default().modules.push(names::module(&id.version));
    }
    if sdk.package.builtin {
        for CustomResource { class, .. } in CUSTOM_RESOURCES {
            let file = ExportedFile { stem: class.into(), classes: vec![class.into(), format!("{class}Args")] };
            groups.entry("apiextensions".into()).or_default().files.push(file);
        }
        for component in GROUP_COMPONENTS {
            groups.entry(component.stem.into()).or_default().files.push(component.exports());
        }
    }
    groups
}

/// `_utilities.py`, which knows the release of the provider.
fn utilities(sdk: &PythonSdk) -> File {
    if !sdk.package.builtin {
        return with_notice("_utilities.py", &UPSTREAM_UTILITIES.text());
    }
    let mut out = header("The release of the Kubernetes provider that this package asks for.");
    put!(out, "\n\ndef get_version() -> str:");
    put!(out, "    return {}", quoted(&sdk.package.settings.provider_version.to_string()));
    File::new("_utilities.py", out)
}

fn custom_resource(&CustomResource { class, suffix, summary }: &CustomResource) -> File {
    let text = CUSTOM_RESOURCE.fill(&[("Class", class), ("Patch", suffix), ("Summary", summary)]);
    with_notice(&format!("apiextensions/{class}.py"), &text)
}

/// The package's own `__init__.py`, which also tells Pulumi where the resources of each API version are.
fn root_index(sdk: &PythonSdk, modules: &[ModuleSummary], exports: &Exports) -> File {
    let mut out = exports.text(&format!("{}.", description(sdk.package)), Depth::Root, &["register"]);
    put!(out);
    put!(out, "_register(");
    put!(out, "    __name__,");
    put!(out, "    {{");
    for ModuleSummary { id, api_versions, .. } in modules {
        let path = format!("{}.{}", names::module(&id.label), names::module(&id.version));
        for api_version in api_versions {
            put!(out, "        {}: {},", quoted(api_version), quoted(&path));
        }
    }
    put!(out, "    }},");
    put!(out, "    has_provider={},", if sdk.package.builtin { "True" } else { "False" });
    put!(out, ")");
    File::new("__init__.py", out)
}
