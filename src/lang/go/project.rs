//! The root of the SDK: `go.mod`, and the files that no schema describes.

use super::package::PULUMI;
use super::settings::GoSdk;
use super::text::with_notice;
use super::{go_mod, local_components, provider, readme};
use crate::lang::custom_resource::{CUSTOM_RESOURCES, CustomResource};
use crate::lang::file::{File, in_folder};
use crate::lang::template::Template;
use crate::lang::text::{put, uncapitalised};
use crate::model::ModuleSummary;

const DOC: Template = Template::new(include_str!("files/doc.go"));
const SUPPORT: Template = Template::new(include_str!("files/builtin/support.go"));
const UTILITIES: Template = Template::new(include_str!("files/builtin/utilities.go.in"));
const CUSTOM_RESOURCE: Template = Template::new(include_str!("files/builtin/customResource.go.in"));
const GET_CUSTOM_RESOURCE: Template = Template::new(include_str!("files/builtin/getCustomResource.go.in"));
const UPSTREAM_PROVIDER: Template = Template::new(include_str!("files/upstream/provider.go"));
const UPSTREAM_UTILITIES: Template = Template::new(include_str!("files/upstream/utilities.go"));

pub fn files(sdk: &GoSdk, modules: &[ModuleSummary]) -> Vec<File> {
    let provider_version = &sdk.package.settings.provider_version;
    let mut files = vec![with_notice("doc.go", &DOC.text()), File::pulumi_plugin(sdk.has_provider(), provider_version)];
    if sdk.has_provider() {
        files.extend(provider::files(sdk));
        files.push(with_notice("support.go", &SUPPORT.text()));
        let utilities = UTILITIES.fill(&[("version", &provider_version.to_string())]);
        files.push(with_notice("utilities/pulumiUtilities.go", &utilities));
        files.extend(CUSTOM_RESOURCES.map(|resource| custom_resource(resource, &sdk.provider_root())));
        files.extend(local_components::of_root(sdk));
    }
    if sdk.reexports_upstream {
        files.push(with_notice("provider.go", &UPSTREAM_PROVIDER.text()));
        files.push(with_notice("utilities/pulumiUtilities.go", &UPSTREAM_UTILITIES.text()));
    }
    let mut files = in_folder(sdk.root_folder, files);
    if let Some(path) = sdk.own_module() {
        files.extend([go_mod::file(sdk, path), readme::file(sdk, path, modules)]);
    }
    files
}

/// The file of `CustomResource` also has the function that reads an object, and the helper that both classes use.
fn custom_resource(CustomResource { class, suffix, .. }: CustomResource, root: &str) -> File {
    let is_patch = !suffix.is_empty();
    let standard: &[&str] =
        if is_patch { &["errors", "maps", "reflect"] } else { &["context", "errors", "fmt", "maps", "reflect"] };
    let mut out = String::new();
    put!(out, "package apiextensions\n");
    put!(out, "import (");
    for path in standard {
        put!(out, "\t\"{path}\"");
    }
    put!(out);
    put!(out, "\t\"{PULUMI}\"");
    if !is_patch {
        put!(out, "\t\"{PULUMI}/internals\"");
    }
    // gofmt sorts each block of imports, so those whose path varies stand in a block of their own.
    put!(out);
    put!(out, "\t\"{root}\"");
    put!(out, "\tmetav1 \"{root}/meta/v1\"");
    put!(out, "\t\"{root}/utilities\"");
    put!(out, ")\n");

    let does = if is_patch { "changes some fields of an existing object" } else { "is an object" };
    let metadata = match is_patch {
        true => {
            "\t// An input of [metav1.ObjectMetaPatch] or, as in the official SDK, of [metav1.ObjectMeta].\n\tMetadata pulumi.Input"
        }
        false => "\tMetadata   metav1.ObjectMetaPtrInput",
    };
    let token = if is_patch { &format!("token+\"{suffix}\"") } else { "token" };
    out += &CUSTOM_RESOURCE.fill(&[
        ("Class", class),
        ("Patch", suffix),
        ("does", does),
        ("metadata", metadata),
        ("token", token),
    ]);
    if !is_patch {
        out.extend(["\n", &GET_CUSTOM_RESOURCE.text()]);
    }
    with_notice(&format!("apiextensions/{}.go", uncapitalised(class)), &out)
}
