//! The Python SDK.

mod aliases;
mod chart;
mod classes;
mod enums;
mod fields;
mod hints;
mod imports;
mod index;
mod local_components;
mod names;
mod project;
mod provider;
mod pyproject;
mod readme;
mod resource;
mod sections;
mod settings;
mod text;
mod types;
mod wiring;

use self::settings::PythonSdk;
use super::backend::{Backend, Crd2pulumiLayout, Profile};
use super::file::{File, in_folder};
use super::part::{Part, PartKey};
use super::text::shell_word;
use super::wiring::{ProjectFiles, Wiring, WiringTask};
use crate::diagnostic::Diagnostic;
use crate::diff::{Naming, ObjectPair, PairedObjects, Rename};
use crate::model::{Module, Package};

pub struct Python;

const PROFILE: Profile = Profile {
    name: "python",
    runtimes: &["python"],
    keys: settings::KEYS,
    namespace_key: Some(settings::PREFIX),
    prints_whole_package: false,
    extension: Some("py"),
    project_files: &["pyproject.toml", "setup.py", "pyvenv.cfg"],
    manifests: &[wiring::PYPROJECT, wiring::REQUIREMENTS],
    dependency_folder: None,
    bytecode_folder: Some("__pycache__"),
    crd2pulumi: Some(Crd2pulumiLayout { is_spread: false, unmarked_files: &[], plugin_file: None }),
};

impl Backend for Python {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn parts(&self, module: &Module) -> Vec<PartKey> {
        sections::parts(module).into_iter().chain(PartKey::usual(module)).collect()
    }

    fn files(&self, package: &Package, part: &Part) -> Vec<File> {
        let sdk = &PythonSdk::new(package);
        let (id, files) = match part {
            Part::Resource(resource) => (&resource.module, vec![resource::file(sdk, resource)]),
            Part::Types(module, side) if module.sections.is_empty() => (&module.id, types::files(sdk, module, *side)),
            Part::Types(module, side) => (&module.id, vec![sections::public_file(sdk, module, *side)]),
            Part::Section(section, context, side) => (&section.module, sections::files(sdk, section, context, *side)),
            Part::Index(module) => (&module.id, index_files(module)),
            Part::Root(modules) => return project::files(sdk, modules),
            Part::Chart(chart) => return vec![chart::file(sdk, chart)],
            Part::Excerpt(_) | Part::Class(_) | Part::Whole(_) => return Vec::new(),
        };
        in_folder(&format!("{}/{}/{}", sdk.import_name, names::module(&id.label), names::module(&id.version)), files)
    }

    fn wire(&self, task: &WiringTask, files: &mut dyn ProjectFiles) -> Result<Wiring, Diagnostic> {
        wiring::wire(task, files)
    }

    fn wiring_commands(&self, _package: &Package, folder: &str) -> Vec<String> {
        let folder = shell_word(folder);
        vec![format!("pip install -e {folder}    # or: uv add --editable {folder}")]
    }

    fn import_name(&self, package: &Package) -> String {
        PythonSdk::new(package).import_name
    }

    fn optional_outputs(&self, package: &Package) -> Vec<&'static str> {
        if PythonSdk::new(package).has_dicts { vec!["Python's TypedDicts"] } else { Vec::new() }
    }
}

fn index_files(module: &Module) -> Vec<File> {
    let mut files = vec![index::of_module(module)];
    if !module.sections.is_empty() {
        files.push(sections::index(module));
    }
    if module.has_helm_release() {
        files.push(local_components::HELM.file());
    }
    files.extend(enums::large_enums_file(module));
    files
}

impl Naming for Python {
    fn title(&self) -> &'static str {
        "Python"
    }

    fn field_names(&self, pair: &ObjectPair) -> Option<[Vec<String>; 2]> {
        let fields = match pair.objects {
            PairedObjects::Resources(resources) => resources.map(fields::of_resource),
            PairedObjects::Types(types) => types.map(|ty| fields::of_type(&ty.fields, false)),
        };
        Some(fields.map(|fields| fields.into_iter().map(|field| field.name.into_owned()).collect()))
    }

    /// The arguments of a resource are renamed when a type of the resource's name comes or goes.
    fn renames(&self, pairs: &[ObjectPair]) -> Vec<Rename> {
        let mut renames = Vec::new();
        for (position, pair) in pairs.iter().enumerate() {
            if let PairedObjects::Resources([old, new]) = pair.objects
                && old.identity.name == new.identity.name
                && old.identity.is_type != new.identity.is_type
            {
                let [old, new] = [old, new].map(|resource| names::args_class(&resource.identity));
                renames.push(Rename { pair: position, old, new });
            }
        }
        renames
    }
}
