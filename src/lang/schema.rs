//! The Pulumi package schema, from which `pulumi package gen-sdk` can make SDKs.

mod format;
mod generators;
mod module;
mod names;
mod omitted;
mod provider;
mod settings;
mod tokens;
mod upstream;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::format::PackageSpec;
pub(super) use self::generators::namespace as csharp_namespace;
pub(super) use self::module::{taken_names, wanted_enum_name};
pub(super) use self::names::of_values as enum_value_names;
use self::settings::SchemaSdk;
use self::tokens::TypeTokens;
pub(super) use self::upstream::types as upstream_types;
use super::backend::{Backend, Profile};
use super::file::{File, NOTICE, published_description};
use super::part::Part;
use super::text::shell_word;
use crate::diagnostic::Diagnostic;
use crate::diff::Naming;
use crate::model::{Module, Package};

pub const FILE_NAME: &str = "schema.json";

pub struct PulumiSchema;

const PROFILE: Profile = Profile {
    name: "schema",
    runtimes: &["yaml"],
    keys: &[],
    namespace_key: None,
    prints_whole_package: true,
    extension: None,
    project_files: &[],
    manifests: &[],
    dependency_folder: None,
    bytecode_folder: None,
    crd2pulumi: None,
};

impl Backend for PulumiSchema {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn files(&self, package: &Package, part: &Part) -> Vec<File> {
        let Part::Whole(modules) = part else { return Vec::new() };
        let text = serde_json::to_string_pretty(&package_spec(&SchemaSdk::new(package), modules)).unwrap_or_default();
        vec![File::new(FILE_NAME, text + "\n")]
    }

    fn warnings(&self, root: &Part) -> Vec<Diagnostic> {
        if let Part::Whole(modules) = root { omitted::warnings(modules) } else { Vec::new() }
    }

    fn wiring_commands(&self, _package: &Package, folder: &str) -> Vec<String> {
        vec![format!("pulumi package gen-sdk {}/{FILE_NAME} --language dotnet    # or java", shell_word(folder))]
    }

    fn import_name(&self, package: &Package) -> String {
        package.name.clone()
    }
}

/// Properties keep their wire names, and types the names of the model.
impl Naming for PulumiSchema {
    fn title(&self) -> &'static str {
        "the Pulumi schema"
    }
}

fn package_spec(sdk: &SchemaSdk, modules: &[Arc<Module>]) -> PackageSpec {
    let package = sdk.package;
    let mut spec = PackageSpec {
        name: package.name.clone(),
        // The generated SDKs ask for the provider of this version.
        version: package.settings.provider_version.to_string(),
        description: published_description(package).into(),
        license: package.settings.about.license.clone(),
        repository: package.settings.about.repository.clone(),
        homepage: package.settings.about.homepage.clone(),
        attribution: NOTICE,
        allowed_package_names: ["kubernetes"],
        language: generators::options(sdk, modules),
        config: None,
        provider: None,
        resources: BTreeMap::new(),
        types: BTreeMap::new(),
    };
    let tokens = TypeTokens::new(modules);
    for module in modules {
        module::add(package, &tokens, module, &mut spec);
    }
    if !package.builtin {
        upstream::add(sdk, &mut spec);
    } else if package.replaces_upstream() {
        provider::add(&mut spec);
    }
    spec
}
