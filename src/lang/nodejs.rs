//! The SDK for TypeScript and JavaScript.
//!
//! Types are declarations, which a program's compiler reads and need not check. The little code that there is comes
//! as both JavaScript and TypeScript: see [`js_and_ts::JsAndTs`].

mod chart;
mod declarations;
mod enums;
mod index;
mod js_and_ts;
mod local_components;
mod module;
mod names;
mod package_json;
mod project;
mod provider;
mod readme;
mod sections;
mod settings;
mod text;
mod types;
mod wiring;

use self::settings::NodeSdk;
use super::backend::{Backend, Crd2pulumiLayout, Profile};
use super::file::File;
use super::part::{Part, PartKey};
use super::text::{shell_path, shell_word};
use super::wiring::{ProjectFiles, Wiring, WiringTask};
use crate::config::Settings;
use crate::diagnostic::Diagnostic;
use crate::diff::Naming;
use crate::model::{Module, Package};

pub struct Nodejs;

const PROFILE: Profile = Profile {
    name: "nodejs",
    runtimes: &["nodejs", "bun"],
    keys: settings::KEYS,
    namespace_key: Some(settings::SCOPE),
    prints_whole_package: false,
    extension: Some("ts"),
    project_files: &["package.json"],
    manifests: &[wiring::MANIFEST],
    dependency_folder: Some("node_modules"),
    bytecode_folder: None,
    crd2pulumi: Some(Crd2pulumiLayout {
        is_spread: true,
        unmarked_files: &[
            ("meta/v1.ts", "ba7ac356f3275474f057a7adb1d590b5"),
            ("scripts/postinstall.js", "e78e82276b802ad52b6c0dc5b44d4d41"),
        ],
        plugin_file: None,
    }),
};

impl Backend for Nodejs {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn parts(&self, module: &Module) -> Vec<PartKey> {
        sections::parts(module).into_iter().chain(PartKey::usual(module)).collect()
    }

    fn files(&self, package: &Package, part: &Part) -> Vec<File> {
        let sdk = &NodeSdk::new(package);
        match part {
            Part::Resource(resource) => module::files_of_resource(sdk, resource),
            Part::Types(module, side) if sections::is_divided(module) => vec![sections::public_file(module, *side)],
            Part::Types(module, side) => vec![types::file(sdk, module, *side)],
            Part::Section(section, context, side) => vec![sections::file(sdk, section, context, *side)],
            Part::Index(module) => module::files(sdk, module),
            Part::Root(modules) => project::files(sdk, modules),
            Part::Chart(chart) => chart::files(sdk, chart),
            Part::Excerpt(_) | Part::Class(_) | Part::Whole(_) => Vec::new(),
        }
    }

    fn review(&self, name: &str, settings: &Settings, _read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<Diagnostic> {
        package_json::warning_about_name(name, settings).into_iter().collect()
    }

    fn wire(&self, task: &WiringTask, files: &mut dyn ProjectFiles) -> Result<Wiring, Diagnostic> {
        wiring::wire(task, files)
    }

    fn wiring_commands(&self, _package: &Package, folder: &str) -> Vec<String> {
        vec![format!("npm install {}    # or: pnpm add link:{}", shell_path(folder), shell_word(folder))]
    }

    fn import_name(&self, package: &Package) -> String {
        settings::import_name(package)
    }
}

/// Fields keep their wire names, and types the names of the model.
impl Naming for Nodejs {
    fn title(&self) -> &'static str {
        "TypeScript"
    }
}
