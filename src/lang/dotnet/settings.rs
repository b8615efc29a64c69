//! The keys of .NET in `k8sgen.toml`, and the names that follow from a package's settings.

use crate::config::{LanguageKey, NameRule, ValueRule};
use crate::lang::classes::ClassName;
use crate::lang::schema::csharp_namespace;
use crate::model::Package;
use crate::names;

pub const KEYS: &[LanguageKey] = &[NAMESPACE, DEPENDENCIES];

const TABLE: Option<&str> = Some("dotnet");
const DOTTED_NAME: NameRule = NameRule {
    may_end_in_punctuation: false,
    help: "write it like `Example.Platform`",
    ..NameRule::new(".NET name", "-_.")
};

/// Replaces `Pulumi` in `Pulumi.<Name>`.
pub const NAMESPACE: LanguageKey = LanguageKey { table: TABLE, name: "namespace", takes: ValueRule::Name(DOTTED_NAME) };

/// Version ranges that replace the default ones or add to them.
pub const DEPENDENCIES: LanguageKey =
    LanguageKey { table: TABLE, name: "dependencies", takes: ValueRule::Table(Some(DOTTED_NAME)) };

/// What the root namespace of a package with a provider has beside the API groups.
const ROOT_NAMES: [&str; 2] = ["Inputs", "Provider"];

pub struct DotnetSdk<'a> {
    pub package: &'a Package,
    /// It is also the name of the assembly, and that of the package on NuGet.
    pub root_namespace: String,
}

impl<'a> DotnetSdk<'a> {
    pub fn new(package: &'a Package) -> Self {
        let outer = package.settings.of_languages.text(&NAMESPACE).unwrap_or("Pulumi");
        let segments: Vec<String> = outer.split('.').chain([&*package.name]).map(names::class).collect();
        Self { package, root_namespace: segments.join(".") }
    }

    /// The way from the root namespace to that of the class. `inner` is a namespace inside its module.
    pub fn segments(&self, class: &ClassName, inner: Option<&str>) -> Vec<String> {
        let of_module = class.module.iter().flat_map(|id| {
            let group = csharp_namespace(&id.label);
            let escape = if self.package.builtin && ROOT_NAMES.contains(&&*group) { "_" } else { "" };
            [group + escape, csharp_namespace(&id.version)]
        });
        of_module.chain(inner.map(String::from)).collect()
    }

    pub fn namespace(&self, class: &ClassName, inner: Option<&str>) -> String {
        [vec![self.root_namespace.clone()], self.segments(class, inner)].concat().join(".")
    }
}
