//! The settings of the Kubernetes provider, which no spec describes. Names and variables are those of release 4.34.

use crate::model::{Field, ModuleId, ObjectType, Type, TypeRef};

pub struct Setting {
    pub wire: &'static str,
    pub ty: SettingType,
    /// The environment variable that gives the setting's default.
    pub variable: Option<&'static str>,
    pub description: &'static str,
}

#[derive(Clone, Copy)]
pub enum SettingType {
    Bool,
    Int,
    Number,
    String,
    Group(&'static SettingGroup),
}

/// Settings that are given together, as an object type at the root of the package.
pub struct SettingGroup {
    pub name: &'static str,
    pub description: &'static str,
    pub settings: &'static [Setting],
}

/// A group as a type of the model, for printers to treat like any other. `root` stands for the root of the package.
pub fn object_type(group: &SettingGroup, root: &ModuleId) -> ObjectType {
    ObjectType {
        name: group.name.into(),
        aliases: Vec::new(),
        group: "".into(),
        description: Some(group.description.into()),
        fields: group.settings.iter().map(|setting| field(setting, root)).collect(),
        open: false,
        is_resource: false,
    }
}

fn field(setting: &Setting, root: &ModuleId) -> Field {
    let ty = match setting.ty {
        SettingType::Bool => Type::Bool,
        SettingType::Int => Type::Int,
        SettingType::Number => Type::Number,
        SettingType::String => Type::String,
        SettingType::Group(group) => Type::Object(TypeRef::closed(root.clone(), group.name.into())),
    };
    Field { description: Some(setting.docs().into()), ..Field::new(setting.wire.into(), ty) }
}

impl Setting {
    /// The description, with the variable that it falls back on.
    pub fn docs(&self) -> String {
        match self.variable {
            Some(variable) => format!("{}\n\nDefault: the environment variable `{variable}`.", self.description),
            None => self.description.into(),
        }
    }
}

const fn setting(wire: &'static str, ty: SettingType, description: &'static str) -> Setting {
    Setting { wire, ty, variable: None, description }
}

const fn from_env(wire: &'static str, ty: SettingType, variable: &'static str, description: &'static str) -> Setting {
    Setting { wire, ty, variable: Some(variable), description }
}

pub const GROUPS: [&SettingGroup; 2] = [&HELM_RELEASE, &KUBE_CLIENT];

#[rustfmt::skip]
pub const PROVIDER: SettingGroup = SettingGroup {
    name: "Provider",
    description: "A connection to one Kubernetes cluster. Pass it in a resource's options to use it instead of the default.",
    settings: &[
        setting("alwaysRender", SettingType::Bool, "When rendering to a folder, write every manifest on each update, changed or not."),
        setting("cluster", SettingType::String, "The cluster of the kubeconfig to use."),
        setting("clusterIdentifier", SettingType::String, "A name for the cluster. While it stays the same, other settings may change without replacing any resource."),
        setting("context", SettingType::String, "The context of the kubeconfig to use."),
        from_env("deleteUnreachable", SettingType::Bool, "PULUMI_K8S_DELETE_UNREACHABLE", "Drop resources from the state when their cluster cannot be reached."),
        from_env("enableConfigMapMutable", SettingType::Bool, "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE", "Update a changed ConfigMap in place, and do not replace it."),
        from_env("enablePatchForce", SettingType::Bool, "PULUMI_K8S_ENABLE_PATCH_FORCE", "Take over fields from other managers when a server-side apply conflicts."),
        from_env("enableSecretMutable", SettingType::Bool, "PULUMI_K8S_ENABLE_SECRET_MUTABLE", "Update a changed Secret in place, and do not replace it."),
        from_env("enableServerSideApply", SettingType::Bool, "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", "Use server-side apply, as the provider does unless this is false."),
        setting("helmReleaseSettings", SettingType::Group(&HELM_RELEASE), HELM_RELEASE.description),
        setting("kubeClientSettings", SettingType::Group(&KUBE_CLIENT), KUBE_CLIENT.description),
        from_env("kubeconfig", SettingType::String, "KUBECONFIG", "A kubeconfig: its text, or the path of its file."),
        setting("namespace", SettingType::String, "The namespace of resources that name none."),
        setting("renderYamlToDirectory", SettingType::String, "Write manifests to this folder, and send nothing to a cluster."),
        from_env("skipUpdateUnreachable", SettingType::Bool, "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE", "Leave resources as they are when their cluster cannot be reached."),
        from_env("suppressDeprecationWarnings", SettingType::Bool, "PULUMI_K8S_SUPPRESS_DEPRECATION_WARNINGS", "Do not warn of deprecated API versions."),
        from_env("suppressHelmHookWarnings", SettingType::Bool, "PULUMI_K8S_SUPPRESS_HELM_HOOK_WARNINGS", "Do not warn of Helm hooks that the provider does not run."),
        from_env("upsertExistingObjects", SettingType::Bool, "PULUMI_K8S_UPSERT_EXISTING_OBJECTS", "When an object to create is already there, update it and do not fail."),
    ],
};

/// The settings that only a stack's configuration can give.
#[rustfmt::skip]
pub const STACK_SETTINGS: [Setting; 2] = [
    setting("enableReplaceCRD", SettingType::Bool, "Deprecated: the provider ignores it."),
    setting("strictMode", SettingType::Bool, "Refuse a resource that has no explicit provider, and a provider that names no kubeconfig and context."),
];

#[rustfmt::skip]
const HELM_RELEASE: SettingGroup = SettingGroup {
    name: "HelmReleaseSettings",
    description: "Where Helm keeps its releases, plugins and repositories.",
    settings: &[
        from_env("driver", SettingType::String, "PULUMI_K8S_HELM_DRIVER", "Where releases are stored: configmap, secret, memory or sql."),
        from_env("pluginsPath", SettingType::String, "PULUMI_K8S_HELM_PLUGINS_PATH", "The folder of Helm's plugins."),
        from_env("registryConfigPath", SettingType::String, "PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH", "The file that configures registries."),
        from_env("repositoryCache", SettingType::String, "PULUMI_K8S_HELM_REPOSITORY_CACHE", "The folder of downloaded repository indexes."),
        from_env("repositoryConfigPath", SettingType::String, "PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH", "The file that lists repositories."),
    ],
};

#[rustfmt::skip]
const KUBE_CLIENT: SettingGroup = SettingGroup {
    name: "KubeClientSettings",
    description: "How hard the provider may press the API server.",
    settings: &[
        from_env("burst", SettingType::Int, "PULUMI_K8S_CLIENT_BURST", "The most requests in one burst."),
        from_env("qps", SettingType::Number, "PULUMI_K8S_CLIENT_QPS", "The most requests a second, over time."),
        from_env("timeout", SettingType::Int, "PULUMI_K8S_CLIENT_TIMEOUT", "Seconds after which a request is given up."),
    ],
};
