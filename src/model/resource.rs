//! Kinds, and the Pulumi resources that an SDK has for them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::types::Field;
use super::variant::Variant;
use super::{ModuleId, Text};

/// A group, a version and a kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Gvk {
    /// The group, which is `core` where Kubernetes leaves it empty.
    pub group: Text,
    pub version: Text,
    pub kind: Text,
}

impl Gvk {
    pub fn new(group: &str, version: &str, kind: &str) -> Self {
        let group = if group.is_empty() { "core" } else { group };
        Self { group: group.into(), version: version.into(), kind: kind.into() }
    }

    /// The `apiVersion` of a manifest.
    pub fn api_version(&self) -> String {
        match &*self.group {
            "core" | "meta" => self.version.to_string(),
            group => format!("{group}/{}", self.version),
        }
    }

    /// The name by which Pulumi knows the kind.
    pub fn token(&self) -> String {
        format!("kubernetes:{}/{}:{}", self.group, self.version, self.kind)
    }
}

impl fmt::Display for Gvk {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}/{}", self.group, self.version, self.kind)
    }
}

/// All of a resource that planning decides, before its schema is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    /// The name of its class.
    pub name: Text,
    /// The stem of its file: the name, unless a case-insensitive file system or Windows would object.
    pub file: Text,
    /// Whether the module also has a type of this name, which then takes `<name>Args`.
    pub is_type: bool,
    /// Whether the kind is part of Kubernetes itself, and not a custom one.
    pub builtin: bool,
    pub variant: Variant,
    pub gvk: Gvk,
    pub token: String,
    /// The tokens under which a stack may hold the same object. They are sorted, except for a Patch variant.
    pub aliases: Vec<String>,
    pub served: bool,
    /// The API server's warning, if this version is deprecated.
    pub deprecation: Option<Text>,
}

/// What a resource stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// An object of the Kubernetes API, or a list of them.
    Object,
    HelmRelease,
    /// A component that runs in the provider, and makes objects there.
    Component,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Resource {
    pub category: Category,
    pub module: ModuleId,
    pub identity: Identity,
    pub description: Option<Text>,
    /// The arguments, sorted by wire name.
    pub inputs: Vec<Field>,
    /// The outputs, sorted by wire name: for an object, its arguments and `status`. Here `required` means that a value
    /// is always there.
    pub outputs: Vec<Field>,
    /// Whether the root keeps fields that the schema does not list.
    pub open: bool,
    /// Whether its arguments may hold an object that Pulumi would not send as it is: one that is open, is a member of
    /// a union, or requires a field that may be null.
    pub has_loose_objects: bool,
}
