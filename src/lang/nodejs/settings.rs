//! The keys of Node.js in `k8sgen.toml`, and the choices that follow from a package's settings.

use crate::config::{LanguageKey, NameRule, Settings, ValueRule};
use crate::model::{ModuleId, Package};

pub const KEYS: &[LanguageKey] = &[SCOPE, DEPENDENCIES];

const TABLE: Option<&str> = Some("nodejs");
const SCOPE_NAME: NameRule = NameRule { sigil: Some('@'), ..NameRule::new("npm scope", "-_.") };

/// Replaces `pulumi` in `@pulumi/<name>`.
pub const SCOPE: LanguageKey = LanguageKey { table: TABLE, name: "scope", takes: ValueRule::Name(SCOPE_NAME) };

/// Version ranges that replace the default ones or add to them.
pub const DEPENDENCIES: LanguageKey = LanguageKey { table: TABLE, name: "dependencies", takes: ValueRule::Table(None) };

/// A package, with each choice that its settings make for Node.js. Only this file knows of crd2pulumi's mode.
pub struct NodeSdk<'a> {
    pub package: &'a Package,
    /// Whether each resource can also be imported from a file of its own.
    pub has_resource_files: bool,
    /// Whether the package has `npm run build`, for the scripts that compiled crd2pulumi's packages.
    pub has_build_script: bool,
    /// Whether the package offers `Provider` and `meta.v1` of the upstream SDK under its own name.
    pub reexports_upstream: bool,
}

impl<'a> NodeSdk<'a> {
    pub fn new(package: &'a Package) -> Self {
        let crd2pulumi = package.settings.mimics_crd2pulumi();
        let reexports_upstream = crd2pulumi && !package.builtin;
        Self {
            package,
            has_resource_files: crd2pulumi || package.replaces_upstream(),
            has_build_script: crd2pulumi,
            reexports_upstream,
        }
    }

    /// Whether the package declares the metadata of objects itself. To take it from the upstream SDK, the compiler must
    /// read all of that SDK's types, which are over 6 MB.
    pub fn declares_metadata(&self) -> bool {
        !self.package.builtin && !self.reexports_upstream
    }

    /// Whether this module offers the upstream SDK's `meta.v1` beside its own types.
    pub fn reexports_meta(&self, module: &ModuleId) -> bool {
        self.reexports_upstream && module.is_meta()
    }
}

pub fn import_name(package: &Package) -> String {
    scoped_name(&package.name, &package.settings)
}

pub fn scoped_name(name: &str, settings: &Settings) -> String {
    let scope = settings.of_languages.text(&SCOPE).unwrap_or("pulumi");
    format!("@{}/{name}", scope.trim_start_matches('@'))
}
