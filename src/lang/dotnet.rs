//! .NET: a project of C# in the conventions of Pulumi's own SDKs.

pub mod crd2pulumi;
mod enums;
mod inputs;
mod outputs;
mod project;
mod resource;
mod settings;
mod text;
mod types;

use self::settings::DotnetSdk;
use super::backend::{Backend, Profile};
use super::classes::{self, Class, Member, MemberStyle};
use super::file::File;
use super::part::Part;
use super::text::shell_path;
use crate::diff::{Naming, ObjectPair};
use crate::model::Package;

pub struct Dotnet;

const PROFILE: Profile = Profile {
    name: "dotnet",
    runtimes: &["dotnet"],
    keys: settings::KEYS,
    namespace_key: Some(settings::NAMESPACE),
    prints_whole_package: false,
    extension: Some("cs"),
    // A project file has no fixed name, but what `gen-sdk` makes has this file in its root.
    project_files: &["Utilities.cs"],
    manifests: &[],
    dependency_folder: None,
    bytecode_folder: None,
    crd2pulumi: None,
};

const MEMBERS: MemberStyle = MemberStyle {
    is_capitalised: true,
    reserved: &[
        "Empty",
        "Equals",
        "Finalize",
        "GetHashCode",
        "GetType",
        "MemberwiseClone",
        "ReferenceEquals",
        "ToString",
    ],
    reserved_in_resources: &["Get", "GetResourceName", "GetResourceType", "Id", "Urn", "WithDefaults"],
};

impl Backend for Dotnet {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn prints_classes(&self) -> bool {
        true
    }

    fn files(&self, package: &Package, part: &Part) -> Vec<File> {
        let sdk = &DotnetSdk::new(package);
        match part {
            Part::Class(class) => class_files(sdk, class),
            Part::Root(modules) => {
                let mut files = project::files(sdk, modules);
                files.extend(classes::of_root(package, modules).values().flat_map(|class| class_files(sdk, class)));
                files
            }
            _ => Vec::new(),
        }
    }

    fn wiring_commands(&self, package: &Package, folder: &str) -> Vec<String> {
        let project = format!("{folder}/{}.csproj", self.import_name(package));
        vec![format!("dotnet add reference {}", shell_path(&project))]
    }

    fn import_name(&self, package: &Package) -> String {
        DotnetSdk::new(package).root_namespace
    }
}

impl Naming for Dotnet {
    fn title(&self) -> &'static str {
        "C#"
    }

    fn field_names(&self, pair: &ObjectPair) -> Option<[Vec<String>; 2]> {
        Some(classes::renamed_members(&MEMBERS, pair))
    }
}

fn class_files(sdk: &DotnetSdk, class: &Class) -> Vec<File> {
    match class {
        Class::Resource(class) => vec![File { kind: class.kind.clone(), ..resource::file(sdk, class) }],
        Class::Enum(class) => vec![enums::file(sdk, class)],
        Class::Object(class) if class.name.module.is_none() => vec![inputs::file(sdk, class)],
        Class::Object(class) => vec![inputs::file(sdk, class), outputs::file(sdk, class)],
    }
}

/// Each member with its name, which may not be that of a class that has it.
fn named<'a>(members: &'a [Member], is_resource: bool, classes: [&str; 2]) -> Vec<(String, &'a Member)> {
    let wires: Vec<&str> = members.iter().map(|member| &*member.wire).collect();
    classes::member_names(&MEMBERS, &wires, is_resource, &classes).into_iter().zip(members).collect()
}
