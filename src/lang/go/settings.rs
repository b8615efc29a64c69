//! Go's keys in `k8sgen.toml`, and the choices that follow from a package's settings.

use super::names::UPSTREAM;
use crate::config::{LanguageKey, NameRule, Settings, ValueRule};
use crate::model::{ModuleId, Package};

pub const KEYS: &[LanguageKey] = &[MODULE];

const MODULE_PATH: NameRule =
    NameRule { help: "write it like `example.com/team/crds`", ..NameRule::new("Go module path", "-_./~") };

/// The path of the Go module.
const MODULE: LanguageKey = LanguageKey { table: Some("go"), name: "module", takes: ValueRule::Name(MODULE_PATH) };

/// The path of a package's own Go module, if it is one.
pub fn own_module(name: &str, settings: &Settings) -> Option<String> {
    let configured = settings.of_languages.text(&MODULE).map(String::from);
    (!settings.mimics_crd2pulumi()).then(|| configured.unwrap_or_else(|| format!("example.com/pulumi-{name}")))
}

/// A package, with each choice that its settings make for Go. Only this file knows of crd2pulumi's mode.
pub struct GoSdk<'a> {
    pub package: &'a Package,
    /// The path of the Go module. It is unknown if the SDK lies in a module of the user's, and no setting names that.
    pub module_path: Option<String>,
    /// Whether the SDK is a Go module itself, with a `go.mod`.
    pub is_module: bool,
    /// The folder of the root package. An SDK that replaces the upstream module has the same import paths.
    pub root_folder: &'static str,
    /// Whether each resource also has a type, such as `WidgetListType`, though no field holds it.
    pub has_resource_types: bool,
    /// Whether a shared shape has `To...Output` methods for each of its aliases.
    pub converts_to_aliases: bool,
    /// Whether the SDK offers `Provider`, `utilities` and `meta/v1` of the upstream SDK under its own path.
    pub reexports_upstream: bool,
}

impl<'a> GoSdk<'a> {
    pub fn new(package: &'a Package) -> Self {
        let crd2pulumi = package.settings.mimics_crd2pulumi();
        let configured = package.settings.of_languages.text(&MODULE);
        Self {
            package,
            module_path: own_module(&package.name, &package.settings).or(configured.map(String::from)),
            is_module: !crd2pulumi,
            root_folder: if configured == Some(UPSTREAM) { "go/kubernetes" } else { "kubernetes" },
            has_resource_types: crd2pulumi || package.replaces_upstream(),
            converts_to_aliases: crd2pulumi,
            reexports_upstream: crd2pulumi && !package.builtin,
        }
    }

    /// The path of the SDK's own module, if it is one.
    pub fn own_module(&self) -> Option<&str> {
        self.module_path.as_deref().filter(|_| self.is_module)
    }

    /// The import path of the SDK's root package, if it is known.
    pub fn root_path(&self) -> Option<String> {
        self.module_path.as_ref().map(|module| format!("{module}/{}", self.root_folder))
    }

    /// Whether the root package has `Provider` and `CustomResource`. They need its import path.
    pub fn has_provider(&self) -> bool {
        self.package.builtin && self.module_path.is_some()
    }

    /// The import path of the root package that gives `ObjectMeta` and the provider's version.
    pub fn provider_root(&self) -> String {
        self.root_path().filter(|_| self.has_provider()).unwrap_or_else(|| format!("{UPSTREAM}/go/kubernetes"))
    }

    /// Whether this module offers the upstream SDK's `meta/v1` beside its own types.
    pub fn reexports_meta(&self, module: &ModuleId) -> bool {
        self.reexports_upstream && module.is_meta()
    }
}
