//! The root of the npm package: the runtime, the indexes, and the modules that no schema describes.

use super::index::{self, FolderIndex};
use super::js_and_ts::JsAndTs;
use super::names::{self, METADATA_STEM, UPSTREAM};
use super::settings::NodeSdk;
use super::text::quoted;
use super::{enums, local_components, package_json, provider};
use crate::lang::custom_resource::{CUSTOM_RESOURCES, CustomResource};
use crate::lang::file::{File, NOTICE};
use crate::lang::part::Side;
use crate::lang::template::Template;
use crate::lang::text::{put, uncapitalised};
use crate::model::{ModuleId, ModuleSummary, Package};

const RUNTIME: Template = Template::new(include_str!("files/_runtime.js"));
const CHARTS: Template = Template::new(include_str!("files/_charts.js"));
const BUILD: Template = Template::new(include_str!("files/_build.js"));
const TSCONFIG: Template = Template::new(include_str!("files/tsconfig.json"));
const PULUMI_TYPES: Template = Template::new(include_str!("files/_pulumi.d.ts"));
const METADATA: Template = Template::new(include_str!("files/_metadata.d.ts"));
const CUSTOM_RESOURCE: Template = Template::new(include_str!("files/customResource.ts.in"));

pub fn files(sdk: &NodeSdk, modules: &[ModuleSummary]) -> Vec<File> {
    let package = sdk.package;
    let mut files =
        vec![with_notice("tsconfig.json", &TSCONFIG.text()), with_notice("_pulumi.d.ts", &PULUMI_TYPES.text())];
    files.extend(JsAndTs::by_hand(RUNTIME).files("_runtime"));
    files.extend(utilities(package).files("utilities"));
    if sdk.declares_metadata() && modules.iter().any(|module| !module.is_chart) {
        files.push(with_notice(&format!("{METADATA_STEM}.d.ts"), &METADATA.text()));
    }

    let mut groups = index::group_folders(modules.iter().map(|module| &module.id));
    files.extend(types_folder(package, modules));
    if modules.iter().any(|module| module.is_chart) {
        files.extend(JsAndTs::by_hand(CHARTS).files("_charts"));
    }
    if package.builtin {
        groups.entry("apiextensions".into()).or_default();
        files.extend(CUSTOM_RESOURCES.iter().flat_map(custom_resource));
        files.extend(local_components::of_root(modules));
    }
    for (group, versions) in &groups {
        let mut index = FolderIndex::new(format!("{group}/"), versions);
        if package.builtin && group == "apiextensions" {
            index.classes.extend(CUSTOM_RESOURCES.map(|resource| resource.class));
        }
        let mut code = index.code();
        if package.builtin {
            local_components::forward_from_group(&mut code, group);
        }
        files.extend(code.files(&format!("{group}/index")));
    }

    let mut root = FolderIndex::new("", groups.keys());
    root.modules.push("types");
    if let Some(provider) = provider::module(sdk) {
        root.classes.push("Provider");
        files.extend(provider.files("provider"));
    }
    let mut root = root.code();
    registrations(&mut root.js, package, modules);
    files.extend(root.files("index"));

    let has_build_script = sdk.has_build_script && !groups.contains_key(package_json::BUILD_FOLDER);
    if has_build_script {
        files.push(with_notice("_build.js", &BUILD.text()));
    }
    let of_root = files.iter().filter_map(|file| file.path.strip_suffix("/index.js").map(String::from));
    let of_modules = modules.iter().map(|module| names::folder(&module.id));
    let of_enums = enum_modules(package, modules).map(|id| format!("types/enums/{}", names::folder(id)));
    let folders = of_root.chain(of_modules).chain(of_enums).collect();
    files.push(super::readme::file(package, modules));
    files.push(package_json::file(sdk, &folders, has_build_script));
    files
}

pub fn with_notice(path: &str, text: &str) -> File {
    File::new(path, format!("// {NOTICE}\n{text}"))
}

/// The module with `getVersion`, which gives the release of the provider that resources ask for.
fn utilities(package: &Package) -> JsAndTs {
    let mut code = JsAndTs::new();
    if package.builtin {
        code.constant("getVersion", "() => string", &format!("() => \"{}\"", package.settings.provider_version));
    } else {
        code.forward("getVersion", &format!("{UPSTREAM}/utilities"));
    }
    code
}

/// The files of `types.input`, `types.output` and `types.enums`.
fn types_folder(package: &Package, modules: &[ModuleSummary]) -> Vec<File> {
    let groups = &index::group_folders(modules.iter().filter(|module| !module.is_chart).map(|module| &module.id));
    let mut files = Vec::new();
    for side in Side::BOTH {
        let mut code = if package.builtin && side == Side::Input { provider::setting_groups() } else { JsAndTs::new() };
        index::namespaces(&mut code.ts, groups, side);
        files.extend(code.files(&format!("types/{}", side.name())));
    }

    let enum_groups = index::group_folders(enum_modules(package, modules));
    let mut types = FolderIndex::new("types/", []);
    if !enum_groups.is_empty() {
        types.modules.push("enums");
        files.extend(FolderIndex::new("types/enums/", enum_groups.keys()).files());
    }
    for (group, versions) in &enum_groups {
        files.extend(FolderIndex::new(format!("types/enums/{group}/"), versions).files());
    }
    types.modules.extend(Side::BOTH.map(Side::name));
    files.extend(types.files());
    files
}

/// The modules that `types.enums` has.
fn enum_modules<'a>(package: &Package, modules: &'a [ModuleSummary]) -> impl Iterator<Item = &'a ModuleId> {
    let has_constants = |module: &&ModuleSummary| {
        let mut api_versions = module.api_versions.iter().filter_map(|api_version| api_version.split_once('/'));
        api_versions.any(|(group, _)| enums::has_constants(package, group))
    };
    modules.iter().filter(has_constants).map(|module| &module.id)
}

fn custom_resource(&CustomResource { class, suffix, summary }: &CustomResource) -> [File; 2] {
    let mut code = JsAndTs::with_runtime("../");
    put!(code.ts, "{}", CUSTOM_RESOURCE.fill(&[("Class", class)]));
    put!(code.ts, "/** {summary} of any kind, for kinds that have no class of their own. */");
    code.class(class, &format!("Untyped{class}"), &format!("runtime.untypedResource(\"{class}\", \"{suffix}\")"));
    code.files(&format!("apiextensions/{}", uncapitalised(class)))
}

/// Tells Pulumi where the resources of each API version are. A module cannot do that itself, since it may never load.
fn registrations(out: &mut String, package: &Package, modules: &[ModuleSummary]) {
    put!(out);
    for ModuleSummary { id, api_versions, .. } in modules {
        for api_version in api_versions {
            put!(out, "runtime.registerModule({}, () => require(\"./{}\"));", quoted(api_version), names::folder(id));
        }
    }
    if package.builtin {
        put!(out, "runtime.registerProvider(() => exports.Provider);");
    }
}
