//! The settings of the Kubernetes provider, which no spec describes. Names and variables are those of release 4.34.

use super::Type;

pub struct Setting {
    pub wire: &'static str,
    pub kind: Kind,
    /// The environment variable that gives its default.
    pub variable: Option<&'static str>,
    pub description: &'static str,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Bool,
    Int,
    Number,
    String,
    Group(&'static Group),
}

/// Settings that are given together, as an object type at the root of the package.
pub struct Group {
    pub name: &'static str,
    pub description: &'static str,
    pub settings: &'static [Setting],
}

impl Kind {
    pub fn ty<R>(self, group: impl FnOnce(&'static Group) -> R) -> Type<R> {
        match self {
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Number => Type::Number,
            Self::String => Type::String,
            Self::Group(settings) => Type::Object(group(settings)),
        }
    }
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

const fn setting(wire: &'static str, kind: Kind, description: &'static str) -> Setting {
    Setting { wire, kind, variable: None, description }
}

const fn from_env(wire: &'static str, kind: Kind, variable: &'static str, description: &'static str) -> Setting {
    Setting { wire, kind, variable: Some(variable), description }
}

pub const GROUPS: [&Group; 2] = [&HELM_RELEASE, &KUBE_CLIENT];

#[rustfmt::skip]
pub const PROVIDER: Group = Group {
    name: "Provider",
    description: "A connection to one Kubernetes cluster. Pass it in a resource's options to use it instead of the default.",
    settings: &[
        setting("alwaysRender", Kind::Bool, "When rendering to a folder, write every manifest on each update, changed or not."),
        setting("cluster", Kind::String, "The cluster of the kubeconfig to use."),
        setting("clusterIdentifier", Kind::String, "A name for the cluster. While it stays the same, other settings may change without replacing any resource."),
        setting("context", Kind::String, "The context of the kubeconfig to use."),
        from_env("deleteUnreachable", Kind::Bool, "PULUMI_K8S_DELETE_UNREACHABLE", "Drop resources from the state when their cluster cannot be reached."),
        from_env("enableConfigMapMutable", Kind::Bool, "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE", "Update a changed ConfigMap in place, and do not replace it."),
        from_env("enablePatchForce", Kind::Bool, "PULUMI_K8S_ENABLE_PATCH_FORCE", "Take over fields from other managers when a server-side apply conflicts."),
        from_env("enableSecretMutable", Kind::Bool, "PULUMI_K8S_ENABLE_SECRET_MUTABLE", "Update a changed Secret in place, and do not replace it."),
        from_env("enableServerSideApply", Kind::Bool, "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", "Use server-side apply, as the provider does unless this is false."),
        setting("helmReleaseSettings", Kind::Group(&HELM_RELEASE), HELM_RELEASE.description),
        setting("kubeClientSettings", Kind::Group(&KUBE_CLIENT), KUBE_CLIENT.description),
        from_env("kubeconfig", Kind::String, "KUBECONFIG", "A kubeconfig: its text, or the path of its file."),
        setting("namespace", Kind::String, "The namespace of resources that name none."),
        setting("renderYamlToDirectory", Kind::String, "Write manifests to this folder, and send nothing to a cluster."),
        from_env("skipUpdateUnreachable", Kind::Bool, "PULUMI_K8S_SKIP_UPDATE_UNREACHABLE", "Leave resources as they are when their cluster cannot be reached."),
        from_env("suppressDeprecationWarnings", Kind::Bool, "PULUMI_K8S_SUPPRESS_DEPRECATION_WARNINGS", "Do not warn of deprecated API versions."),
        from_env("suppressHelmHookWarnings", Kind::Bool, "PULUMI_K8S_SUPPRESS_HELM_HOOK_WARNINGS", "Do not warn of Helm hooks that the provider does not run."),
        from_env("upsertExistingObjects", Kind::Bool, "PULUMI_K8S_UPSERT_EXISTING_OBJECTS", "When an object to create is already there, update it and do not fail."),
    ],
};

#[rustfmt::skip]
const HELM_RELEASE: Group = Group {
    name: "HelmReleaseSettings",
    description: "Where Helm keeps its releases, plugins and repositories.",
    settings: &[
        from_env("driver", Kind::String, "PULUMI_K8S_HELM_DRIVER", "Where releases are stored: configmap, secret, memory or sql."),
        from_env("pluginsPath", Kind::String, "PULUMI_K8S_HELM_PLUGINS_PATH", "The folder of Helm's plugins."),
        from_env("registryConfigPath", Kind::String, "PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH", "The file that configures registries."),
        from_env("repositoryCache", Kind::String, "PULUMI_K8S_HELM_REPOSITORY_CACHE", "The folder of downloaded repository indexes."),
        from_env("repositoryConfigPath", Kind::String, "PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH", "The file that lists repositories."),
    ],
};

#[rustfmt::skip]
const KUBE_CLIENT: Group = Group {
    name: "KubeClientSettings",
    description: "How hard the provider may press the API server.",
    settings: &[
        from_env("burst", Kind::Int, "PULUMI_K8S_CLIENT_BURST", "The most requests in one burst."),
        from_env("qps", Kind::Number, "PULUMI_K8S_CLIENT_QPS", "The most requests a second, over time."),
        from_env("timeout", Kind::Int, "PULUMI_K8S_CLIENT_TIMEOUT", "Seconds after which a request is given up."),
    ],
};
