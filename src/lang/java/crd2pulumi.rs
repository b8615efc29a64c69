//! Mends the Java that `pulumi package gen-sdk` prints for `k8sgen crd2pulumi`.

use crate::config::Settings;
use crate::lang::gen_sdk::{Files, GenSdkLanguage};

pub const LANGUAGE: GenSdkLanguage = GenSdkLanguage {
    name: "java",
    extension: "java",
    needs_logo: false,
    official_namespace: "com.pulumi",
    namespace_options: &[("java", "basePackage"), ("csharp", "rootNamespace")],
    patch,
};

/// Where the official SDK has the types of `meta/v1` that resources refer to, and their names.
const OFFICIAL_FOLDER: &str = "src/main/java/com/pulumi/kubernetes/meta/v1/";
const OFFICIAL_TYPES: [&str; 4] = ["ListMeta", "ManagedFieldsEntry", "ObjectMeta", "OwnerReference"];

fn patch(mut files: Files, settings: &Settings) -> Option<Files> {
    let folders = files.keys().filter_map(|path| path.strip_suffix("Utilities.java"));
    let root = folders.min_by_key(|folder| folder.len())?.to_owned();
    // The package has no provider of its own, since the official SDK brings the real one.
    files.remove(&format!("{root}Provider.java"));
    files.remove(&format!("{root}ProviderArgs.java"));
    // Some releases of the generator write these classes even when told that the official SDK has them.
    files.retain(|path, _| !is_official_class(path));

    let utilities = files.get_mut(&format!("{root}Utilities.java"))?;
    *utilities = with_constant_version(utilities, &settings.provider_version)?;
    Some(files)
}

fn is_official_class(path: &str) -> bool {
    let Some((_, file)) = path.strip_prefix(OFFICIAL_FOLDER).and_then(|rest| rest.split_once('/')) else {
        return false;
    };
    OFFICIAL_TYPES.iter().any(|name| file.starts_with(name))
}

/// The generated class reads its version from a resource that only Pulumi's own Gradle build writes.
fn with_constant_version(utilities: &str, version: &semver::Version) -> Option<String> {
    let (before, block) = utilities.split_once("\n    static {")?;
    let (_, after) = block.split_once("\n    }")?;
    Some(format!("{before}\n    static {{\n        version = \"{version}\";\n    }}{after}"))
}
