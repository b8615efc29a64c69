//! The Go SDK.

mod aliases;
mod chart;
mod constants;
mod decoded;
mod file_groups;
mod forms;
mod go_mod;
mod local_components;
mod module;
mod names;
mod package;
mod project;
mod provider;
mod readme;
mod renames;
mod resource;
mod settings;
mod structs;
mod support;
mod text;
mod types;
mod wiring;

use self::settings::GoSdk;
use super::backend::{Backend, Crd2pulumiLayout, Profile};
use super::file::File;
use super::part::{Excerpt, Part};
use super::text::shell_path;
use super::wiring::{ProjectFiles, Wiring, WiringTask};
use crate::config::Settings;
use crate::diagnostic::Diagnostic;
use crate::diff::{Naming, ObjectPair, Rename};
use crate::model::{Module, Package};

pub struct Go;

const PROFILE: Profile = Profile {
    name: "go",
    runtimes: &["go"],
    keys: settings::KEYS,
    namespace_key: None,
    prints_whole_package: false,
    extension: Some("go"),
    project_files: &["go.mod"],
    manifests: &[wiring::MANIFEST],
    dependency_folder: None,
    bytecode_folder: None,
    crd2pulumi: Some(Crd2pulumiLayout {
        is_spread: false,
        unmarked_files: &[("kubernetes/doc.go", "7c8b903faac75516c49c6de27c2e7c1a")],
        plugin_file: Some("kubernetes/pulumi-plugin.json"),
    }),
};

impl Backend for Go {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    /// The names of a Go package depend on each other, so they are settled before the module is divided.
    fn excerpts(&self, package: &Package, module: &Module) -> Vec<Excerpt> {
        module::excerpts(&GoSdk::new(package), module)
    }

    fn files(&self, package: &Package, part: &Part) -> Vec<File> {
        let sdk = &GoSdk::new(package);
        match part {
            Part::Chart(chart) => chart::files(sdk, chart),
            Part::Root(modules) => project::files(sdk, modules),
            _ => Vec::new(),
        }
    }

    fn review(&self, name: &str, settings: &Settings, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<Diagnostic> {
        settings::own_module(name, settings).map_or_else(Vec::new, |module| go_mod::warnings(&module, read))
    }

    fn wire(&self, task: &WiringTask, files: &mut dyn ProjectFiles) -> Result<Wiring, Diagnostic> {
        wiring::wire(task, files)
    }

    fn wiring_commands(&self, package: &Package, folder: &str) -> Vec<String> {
        let mut commands = Vec::new();
        if let Some(module) = GoSdk::new(package).own_module() {
            commands.push(format!("go mod edit -replace {module}={}", shell_path(folder)));
        }
        commands.push("go mod tidy    # once the program imports the SDK".into());
        commands
    }

    fn import_name(&self, package: &Package) -> String {
        GoSdk::new(package).module_path.unwrap_or_default()
    }
}

impl Naming for Go {
    fn title(&self) -> &'static str {
        "Go"
    }

    fn field_names(&self, pair: &ObjectPair) -> Option<[Vec<String>; 2]> {
        Some(renames::field_names(pair))
    }

    fn renames(&self, pairs: &[ObjectPair]) -> Vec<Rename> {
        renames::of_types(pairs)
    }
}
