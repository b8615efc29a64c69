//! The SDK as plain data, in no language: modules, their resources and their types.
//!
//! The model holds no positions, and refers to types by name.

mod chart;
mod constraints;
mod deprecation;
mod json;
mod literal;
pub mod provider_resources;
mod resource;
mod types;
mod variant;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::chart::{Chart, ChartAddress, ChartIdentity, ValueForm, ValueType, ValuesKey, ValuesObject};
pub use self::constraints::{CelRule, Constraints, Limit};
pub use self::deprecation::says_deprecated;
pub use self::json::{Json, Number};
pub use self::literal::{Literal, LiteralSet};
pub use self::resource::{Category, Gvk, Identity, Resource};
pub use self::types::{EnumType, Field, ObjectType, Type, TypeRef};
pub use self::variant::{ByVariant, TypeVariant, Variant};
use crate::config::Settings;
use crate::digest::Digest;

/// Text that schemas, the model and the cache share without copying. It is one pointer wide, and clones compare
/// equal without reading the text.
pub type Text = arcstr::ArcStr;

/// What holds for the whole SDK.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package {
    pub name: String,
    /// Whether the package holds the built-in API, and so its own `ObjectMeta`, `Provider` and `CustomResource`.
    /// Any other package takes those from upstream, which is the official Kubernetes SDK.
    pub builtin: bool,
    pub settings: Settings,
}

impl Package {
    /// The types of `meta/v1` that a package without the built-in API takes from the official SDK.
    pub const UPSTREAM_TYPES: [&str; 4] = ["ListMeta", "ListMetaPatch", "ObjectMeta", "ObjectMetaPatch"];

    /// Whether the package takes the place of the official SDK, whose name it has.
    pub fn replaces_upstream(&self) -> bool {
        self.builtin && self.name == "kubernetes"
    }

    /// The version of the package. Other packages ask for the official SDK by its version, which is the provider's.
    pub fn version(&self) -> &semver::Version {
        static FIRST: semver::Version = semver::Version::new(0, 1, 0);
        let default = if self.replaces_upstream() { &self.settings.provider_version } else { &FIRST };
        self.settings.version.as_ref().unwrap_or(default)
    }

    /// Whether the type comes from the official SDK, and is not generated.
    pub fn is_upstream(&self, reference: &TypeRef) -> bool {
        !self.builtin && reference.module.is_meta() && Self::UPSTREAM_TYPES.contains(&&*reference.name)
    }
}

/// A folder of the SDK, such as `apps/v1`. Both parts are lower-case identifiers that start with a letter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ModuleId {
    pub label: Text,
    pub version: Text,
}

impl ModuleId {
    pub fn new(label: &str, version: &str) -> Self {
        Self { label: label.into(), version: version.into() }
    }

    pub fn meta() -> Self {
        Self::new("meta", "v1")
    }

    pub fn is_meta(&self) -> bool {
        &*self.label == "meta" && &*self.version == "v1"
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.label, self.version)
    }
}

/// What the root of a package knows of a module. It changes only when kinds and versions come or go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleSummary {
    pub id: ModuleId,
    /// The middle parts of its resources' tokens, such as `rbac.authorization.k8s.io/v1`.
    pub api_versions: Vec<String>,
    /// Whether it is the module of a [`Chart`], which has no [`Module`].
    pub is_chart: bool,
    pub kinds: Vec<KindSummary>,
}

/// What a README says of one version of a kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KindSummary {
    pub gvk: Gvk,
    pub module: ModuleId,
    /// The name of its Patch resource, if it has one.
    pub patch: Option<Text>,
    pub is_builtin: bool,
    /// Whether the version is served, and not deprecated.
    pub is_current: bool,
}

impl KindSummary {
    /// The kinds among the resources of a module, sorted.
    pub fn all<'a>(module: &ModuleId, resources: impl Iterator<Item = &'a Identity> + Clone) -> Vec<Self> {
        let patches = resources.clone().filter(|resource| resource.variant == Variant::Patch);
        let patches: BTreeMap<&Gvk, &Text> = patches.map(|patch| (&patch.gvk, &patch.name)).collect();
        let summary = |kind: &Identity| Self {
            gvk: kind.gvk.clone(),
            module: module.clone(),
            patch: patches.get(&kind.gvk).copied().cloned(),
            is_builtin: kind.builtin,
            is_current: kind.served && kind.deprecation.is_none(),
        };
        let mut kinds: Vec<Self> =
            resources.filter(|resource| resource.variant == Variant::Plain).map(summary).collect();
        kinds.sort_by(|left, right| left.gvk.cmp(&right.gvk));
        kinds
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub id: ModuleId,
    /// The resources, sorted by name, as `types` and `enums` are.
    pub resources: Vec<Arc<Resource>>,
    pub types: Vec<Arc<ObjectType>>,
    pub enums: Vec<EnumType>,
    /// The names of the types that are not nested in another, sorted. Only these can be used by other modules.
    pub definitions: Vec<Text>,
    /// The same types in sections, sorted by key. A small module has no sections.
    pub sections: Vec<Arc<Section>>,
    /// For each custom resource by name, a digest of its fields and of all that is nested in them.
    pub resource_digests: BTreeMap<Text, Digest>,
}

impl Module {
    pub fn empty(id: ModuleId) -> Self {
        Self {
            id,
            resources: Vec::new(),
            types: Vec::new(),
            enums: Vec::new(),
            definitions: Vec::new(),
            sections: Vec::new(),
            resource_digests: BTreeMap::new(),
        }
    }

    /// Whether the module has `helm.v3.Release`, beside which the languages put the `Chart` that runs in the program.
    pub fn has_helm_release(&self) -> bool {
        self.resources.iter().any(|resource| resource.category == Category::HelmRelease)
    }

    pub fn resource(&self, name: &Text) -> Option<&Arc<Resource>> {
        let position = self.resources.binary_search_by_key(&name, |each| &each.identity.name).ok()?;
        Some(&self.resources[position])
    }
}

/// The types of a large module that are used together, and that a language may put into files of their own.
#[derive(Debug, PartialEq, Eq)]
pub struct Section {
    pub module: ModuleId,
    pub key: SectionKey,
    /// The types, sorted by name.
    pub types: Vec<Arc<ObjectType>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SectionKey {
    /// The definitions of a spec that no built-in kind of the module uses.
    Common,
    /// The Patch variants of those definitions.
    CommonPatches,
    /// The definitions that a built-in kind uses and no other kind has taken, by the kind's [`Identity::file`].
    BuiltinKind(Text),
    /// The types that are nested in a custom kind and in no earlier one, by the kind's [`Identity::file`].
    CustomKind(Text),
}
