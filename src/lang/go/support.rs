//! The files of a module that no field shapes: its helpers, its named enums, and what it offers of other packages.

use super::local_components::LocalFile;
use super::package::GoPackage;
use super::resource::GoResource;
use super::settings::GoSdk;
use super::text::{quoted, with_notice};
use crate::lang::file::File;
use crate::lang::template::Template;
use crate::lang::text::{put, uncapitalised};
use crate::model::{EnumType, Module};

const ENUM: Template = Template::new(include_str!("files/enum.go.in"));

/// The types of the upstream `meta/v1` that crd2pulumi's packages have, each with the one form that it has there.
const UPSTREAM_META_TYPES: [(&str, &str); 6] = [
    ("ListMeta", "Ptr"),
    ("ObjectMeta", "Ptr"),
    ("StatusDetails", "Ptr"),
    ("ManagedFieldsEntry", "Array"),
    ("OwnerReference", "Array"),
    ("StatusCause", "Array"),
];

#[derive(Debug, PartialEq)]
pub struct Support {
    enums: Vec<EnumType>,
    local_file: Option<LocalFile>,
    has_runtime: bool,
    has_untyped_runtime: bool,
    upstream_meta: Option<UpstreamMeta>,
}

/// Aliases for the upstream types of `meta/v1`, apart from those whose names the module's own types may take.
#[derive(Debug, PartialEq)]
struct UpstreamMeta {
    file_name: &'static str,
    types: Vec<(&'static str, &'static str)>,
}

impl Support {
    pub fn of(sdk: &GoSdk, module: &Module, resources: &[GoResource]) -> Self {
        Self {
            enums: module.enums.clone(),
            local_file: LocalFile::of(sdk, module),
            has_runtime: !(module.enums.is_empty() && module.types.is_empty() && resources.is_empty()),
            has_untyped_runtime: resources.iter().any(GoResource::needs_untyped_runtime),
            upstream_meta: sdk.reexports_meta(&module.id).then(|| UpstreamMeta::beside(module)),
        }
    }

    pub fn files(&self, package: &GoPackage) -> Vec<File> {
        let mut files: Vec<File> = self.enums.iter().map(|each| enum_file(package, each)).collect();
        files.extend(self.local_file.map(|local| local.file(package)));
        files.extend(self.has_runtime.then(|| package.runtime()));
        files.extend(self.has_untyped_runtime.then(|| package.untyped_runtime()));
        files.extend(self.upstream_meta.as_ref().map(|meta| meta.file(package)));
        files
    }
}

impl UpstreamMeta {
    fn beside(module: &Module) -> Self {
        let is_free = |base: &str| !module.types.iter().flat_map(|ty| ty.names()).any(|name| name.starts_with(base));
        Self {
            file_name: if module.types.is_empty() { "pulumiTypes.go" } else { "pulumiTypes.lent.go" },
            types: UPSTREAM_META_TYPES.into_iter().filter(|(base, _)| is_free(base)).collect(),
        }
    }

    fn file(&self, package: &GoPackage) -> File {
        let mut out = package.package_clause();
        put!(out, "\nimport metav1 \"{}/meta/v1\"", package.sdk.provider_root());
        for &(base, form) in &self.types {
            for name in [base, &format!("{base}Patch")] {
                put!(out);
                for ending in ["", "Args", "Input", "Output", &format!("{form}Input"), &format!("{form}Output")] {
                    put!(out, "type {name}{ending} = metav1.{name}{ending}");
                }
                let keyword = if form == "Ptr" { "var" } else { "type" };
                put!(out, "\n{keyword} {name}{form} = metav1.{name}{form}");
            }
        }
        File::new(self.file_name, out)
    }
}

fn enum_file(package: &GoPackage, EnumType { name, values }: &EnumType) -> File {
    let width = values.iter().map(|value| value.len()).max().unwrap_or_default();
    let mut out = ENUM.fill(&[("package", package.name), ("Enum", name)]);
    put!(out, "\nconst (");
    for value in values {
        put!(out, "\t{name}{value:width$} {name} = {}", quoted(value));
    }
    put!(out, ")");
    with_notice(&format!("{}.enum.go", uncapitalised(name)), &out)
}
