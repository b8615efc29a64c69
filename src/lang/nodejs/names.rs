//! Names in TypeScript. Fields keep their wire names, and types those of the model.

use crate::model::ModuleId;

/// The upstream SDK, from which a package of CRDs takes the provider's version.
pub const UPSTREAM: &str = "@pulumi/kubernetes";

/// The file in which a package of CRDs declares `ObjectMeta` and `ListMeta`.
pub const METADATA_STEM: &str = "_metadata";

/// Words that cannot name an import or a namespace.
#[rustfmt::skip]
const RESERVED: [&str; 48] = [
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "extends", "false", "finally", "for", "function", "if", "implements", "import",
    "in", "instanceof", "interface", "let", "new", "null", "package", "private", "protected", "public", "return",
    "static", "super", "switch", "this", "throw", "true", "try", "typeof", "var", "void", "while", "with", "yield",
];

/// Files and folders that the package has, or that npm gives it.
const OWN_PATHS: [&str; 6] = ["index", "node_modules", "provider", "tsconfig", "types", "utilities"];

/// The folder and the namespace of a group or a version.
pub fn module(folder: &str) -> String {
    if RESERVED.contains(&folder) || OWN_PATHS.contains(&folder) { format!("{folder}_") } else { folder.into() }
}

/// The folder of a module, from the root of the package.
pub fn folder(id: &ModuleId) -> String {
    format!("{}/{}", module(&id.label), module(&id.version))
}

/// Whether a key needs no quotes.
pub fn is_identifier(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
        && key.starts_with(|first: char| !first.is_ascii_digit())
}

/// Whether every object inherits a member of this name.
#[rustfmt::skip]
pub fn is_object_member(key: &str) -> bool {
    matches!(
        key,
        "constructor" | "hasOwnProperty" | "isPrototypeOf" | "propertyIsEnumerable" | "toLocaleString" | "toString" | "valueOf"
    )
}

/// Whether Pulumi's Node.js runtime drops a resource's argument of this name.
pub fn is_dropped(key: &str) -> bool {
    matches!(key, "id" | "urn")
}

/// Whether every resource has a member of this name, which leaves no room for an output.
pub fn is_resource_member(key: &str) -> bool {
    is_dropped(key) || is_object_member(key) || key == "getProvider"
}
