//! Java: a Maven project with the builders that Pulumi's own SDKs have.

pub mod crd2pulumi;
mod enums;
mod inputs;
mod outputs;
mod project;
mod resource;
mod settings;
mod source;
mod text;

use self::settings::JavaSdk;
use super::backend::{Backend, Profile};
use super::classes::{self, Class, Member, MemberStyle};
use super::file::File;
use super::part::Part;
use super::text::shell_path;
use crate::diff::{Naming, ObjectPair};
use crate::model::Package;

pub struct Java;

const PROFILE: Profile = Profile {
    name: "java",
    runtimes: &["java"],
    keys: settings::KEYS,
    namespace_key: Some(settings::BASE_PACKAGE),
    prints_whole_package: false,
    extension: Some("java"),
    project_files: &["src/main/java"],
    manifests: &[],
    dependency_folder: None,
    bytecode_folder: None,
    crd2pulumi: None,
};

#[rustfmt::skip]
const MEMBERS: MemberStyle = MemberStyle {
    is_capitalised: false,
    reserved: &[
        "builder", "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait",
    ],
    reserved_in_resources: &["idFuture", "pulumiChildResources", "pulumiResourceName", "pulumiResourceType"],
};

impl Backend for Java {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn prints_classes(&self) -> bool {
        true
    }

    fn files(&self, package: &Package, part: &Part) -> Vec<File> {
        let sdk = &JavaSdk::new(package);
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
        let artifact = JavaSdk::new(package).coordinates();
        vec![format!("mvn install --file {}    # after each build; then depend on {artifact}", shell_path(folder))]
    }

    fn import_name(&self, package: &Package) -> String {
        JavaSdk::new(package).root_package
    }
}

impl Naming for Java {
    fn title(&self) -> &'static str {
        "Java"
    }

    fn field_names(&self, pair: &ObjectPair) -> Option<[Vec<String>; 2]> {
        Some(classes::renamed_members(&MEMBERS, pair))
    }
}

fn class_files(sdk: &JavaSdk, class: &Class) -> Vec<File> {
    match class {
        Class::Resource(class) => {
            resource::files(sdk, class).map(|file| File { kind: class.kind.clone(), ..file }).into()
        }
        Class::Enum(class) => vec![enums::file(sdk, class)],
        Class::Object(class) if class.name.is_upstream => Vec::new(),
        Class::Object(class) if class.name.module.is_none() => vec![inputs::of_object(sdk, class)],
        Class::Object(class) => vec![inputs::of_object(sdk, class), outputs::file(sdk, class)],
    }
}

/// Each member with the name of its methods.
fn named(members: &[Member], is_resource: bool) -> Vec<(String, &Member)> {
    let wires: Vec<&str> = members.iter().map(|member| &*member.wire).collect();
    classes::member_names(&MEMBERS, &wires, is_resource, &text::KEYWORDS).into_iter().zip(members).collect()
}
