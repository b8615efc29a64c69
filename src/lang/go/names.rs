//! Names in Go: of folders here, of a struct's fields in [`fields`], and of a module's types in [`types`].

mod fields;
mod forms;
mod types;

pub use self::fields::{FieldName, OTHER_FIELDS, field_names};
pub use self::forms::{Form, FormSet};
pub use self::types::{ObjectCategory, TypeNames, is_never_renamed, stem};
use crate::model::ModuleId;

/// The module of the upstream SDK, from which a package of CRDs takes `ObjectMeta` and the provider's version.
pub const UPSTREAM: &str = "github.com/pulumi/pulumi-kubernetes/sdk/v4";

/// Keywords, and what else Go or its tools refuse as a package to import.
#[rustfmt::skip]
const NOT_PACKAGE_NAMES: [&str; 31] = [
    "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "for", "func", "go", "goto",
    "if", "import", "interface", "map", "package", "range", "return", "select", "struct", "switch", "type", "var",
    "main", "init", "documentation", "internal", "vendor", "testdata",
];

/// The folder of a module, from the SDK's root package.
pub fn folder(id: &ModuleId) -> String {
    // Go's tools treat folders of these names specially.
    let escape = if matches!(&*id.label, "internal" | "vendor" | "testdata") { "_" } else { "" };
    format!("{}{escape}/{}", id.label, package_name(id))
}

/// The name of a module's Go package, and of the folder of its version.
pub fn package_name(id: &ModuleId) -> String {
    let escape = if NOT_PACKAGE_NAMES.contains(&&*id.version) { "_" } else { "" };
    format!("{}{escape}", id.version)
}
