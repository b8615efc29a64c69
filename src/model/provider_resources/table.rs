//! The names and types of the provider's own resources, as release 4.34.2 has them. Fields are sorted by wire name.

use self::RowType::{Any, Asset, Bool, Constant, Int, List, Map, Object, Secret, String};
use crate::model::Category;

pub struct ModuleRow {
    pub label: &'static str,
    pub version: &'static str,
    /// The group in the tokens.
    pub group: &'static str,
    pub resources: &'static [ResourceRow],
    pub types: &'static [TypeRow],
    /// The names and file stems of what the languages write by hand into the module.
    pub other_names: &'static [&'static str],
}

pub struct ResourceRow {
    pub name: &'static str,
    pub category: Category,
    pub description: &'static str,
    pub fields: &'static [Row],
}

pub struct TypeRow {
    pub name: &'static str,
    pub description: &'static str,
    pub fields: &'static [Row],
}

pub struct Row {
    pub wire: &'static str,
    pub ty: RowType,
    pub usage: Use,
    pub required: bool,
    pub description: &'static str,
}

#[derive(Clone, Copy)]
pub enum RowType {
    Any,
    Asset,
    Bool,
    Int,
    String,
    Secret,
    Constant(&'static str),
    List(&'static RowType),
    Map(&'static RowType),
    Object(&'static str),
}

/// Whether a field of a resource is an argument, an output or both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Input,
    Output,
    Both,
}

const fn field(wire: &'static str, ty: RowType, description: &'static str) -> Row {
    Row { wire, ty, usage: Use::Both, required: false, description }
}

const fn input(wire: &'static str, ty: RowType, description: &'static str) -> Row {
    Row { usage: Use::Input, ..field(wire, ty, description) }
}

const fn output(wire: &'static str, ty: RowType, description: &'static str) -> Row {
    Row { usage: Use::Output, ..field(wire, ty, description) }
}

const fn required(row: Row) -> Row {
    Row { required: true, ..row }
}

#[rustfmt::skip]
pub static MODULES: [ModuleRow; 4] = [
    ModuleRow {
        label: "helm", version: "v3", group: "helm.sh", resources: &[RELEASE], types: &[RELEASE_STATUS, V3_REPOSITORY],
        other_names: &["BaseChartOpts", "ChartOpts", "FetchOpts", "Helm", "LocalChartOpts"],
    },
    ModuleRow {
        label: "helm", version: "v4", group: "helm.sh", resources: &[CHART], types: &[POST_RENDERER, V4_REPOSITORY],
        other_names: &[],
    },
    ModuleRow { label: "kustomize", version: "v2", group: "kustomize", resources: &[DIRECTORY], types: &[], other_names: &[] },
    ModuleRow {
        label: "yaml", version: "v2", group: "yaml", resources: &[CONFIG_FILE, CONFIG_GROUP], types: &[],
        other_names: &["IsListKind", "Kinds", "RegisterResource"],
    },
];

const CHART_NAME: &str =
    "The chart: its name in a repository, the path of its folder or archive, or an `oci://` address.";
const DEPENDENCY_UPDATE: &str = "Download the chart's dependencies first.";
const DEVEL: &str = "Consider pre-releases too, unless `version` is set.";
const KEYRING: &str = "The public keys with which `verify` checks the chart.";
const REPOSITORY: &str = "The repository that has the chart, and how to log in to it.";
const SKIP_CRDS: &str = "Leave out the CRDs of the chart's `crds` folder.";
const VALUE_FILES: &str = "Files of values. A later one overrides an earlier one, and `values` overrides them all.";
const VALUES: &str = "The values, with the keys of the chart's `values.yaml`.";
const VERIFY: &str = "Check the chart's signature before it is used.";
const VERSION: &str = "The version of the chart. The default is the latest.";

const RESOURCE_PREFIX: Row =
    input("resourcePrefix", String, "What starts the Pulumi name of each object. The default is the component's name.");
const RESOURCES: Row = output("resources", List(&Any), "The resources that the component has made.");
const SKIP_AWAIT: Row = input("skipAwait", Bool, "Do not wait until the objects are ready.");

#[rustfmt::skip]
const RELEASE: ResourceRow = ResourceRow {
    name: "Release",
    category: Category::HelmRelease,
    description: "A chart that Helm itself installs, with its hooks and its history. Pulumi sees one resource, and not \
                  the chart's objects.",
    fields: &[
        field("allowNullValues", Bool, "Deprecated: a null in `values` is always passed on."),
        field("atomic", Bool, "Undo an install or an upgrade that fails. This overrides `skipAwait`."),
        required(field("chart", String, CHART_NAME)),
        field("cleanupOnFail", Bool, "Delete the objects that a failed upgrade has added."),
        input("compat", Constant("true"), "A mark that the provider expects."),
        field("createNamespace", Bool, "Create the namespace if it is missing."),
        field("dependencyUpdate", Bool, DEPENDENCY_UPDATE),
        field("description", String, "A note for the release's history."),
        field("devel", Bool, DEVEL),
        field("disableCRDHooks", Bool, "Skip the hooks for CRDs, and run the others."),
        field("disableOpenapiValidation", Bool, "Do not check the rendered objects against the cluster's schemas."),
        field("disableWebhooks", Bool, "Run none of the chart's hooks."),
        field("forceUpdate", Bool, "Replace an object that cannot be updated in place."),
        field("keyring", String, KEYRING),
        field("lint", Bool, "Run Helm's linter on the chart during a preview."),
        field("manifest", Map(&Any), "The rendered objects. The provider does not fill this in yet."),
        field("maxHistory", Int, "How many revisions Helm keeps. With 0 it keeps all."),
        field("name", String, "The name of the release. By default Pulumi makes one up."),
        field("namespace", String, "The namespace of the release."),
        field("postrender", String, "A command that rewrites the rendered manifests."),
        field("recreatePods", Bool, "Restart the pods on an upgrade or a rollback."),
        field("renderSubchartNotes", Bool, "Render the notes of subcharts too."),
        field("replace", Bool, "Take the name of a release that was deleted and is still in the history."),
        field("repositoryOpts", Object("RepositoryOpts"), REPOSITORY),
        field("resetValues", Bool, "On an upgrade, start from the chart's defaults."),
        field("resourceNames", Map(&List(&String)), "The names of the release's objects, by their kind and version."),
        field("reuseValues", Bool, "On an upgrade, start from the last revision's values, unless `resetValues` is set."),
        field("skipAwait", Bool, "Do not wait until the objects are ready."),
        field("skipCrds", Bool, SKIP_CRDS),
        required(output("status", Object("ReleaseStatus"), "What Helm has installed.")),
        field("takeOwnership", Bool, "Adopt objects that exist already and are not part of the release."),
        field("timeout", Int, "Seconds to wait for each step, such as a hook."),
        field("valueYamlFiles", List(&Asset), VALUE_FILES),
        field("values", Map(&Any), VALUES),
        field("verify", Bool, VERIFY),
        field("version", String, VERSION),
        field("waitForJobs", Bool, "Also wait until the release's Jobs have finished, unless `skipAwait` is set."),
    ],
};

const RELEASE_STATUS: TypeRow = TypeRow {
    name: "ReleaseStatus",
    description: "What Helm has installed.",
    fields: &[
        field("appVersion", String, "The version of the application in the chart."),
        field("chart", String, "The name of the chart."),
        field("name", String, "The name of the release."),
        field("namespace", String, "The namespace of the release."),
        field("revision", Int, "The number of the revision, which each upgrade raises."),
        required(field("status", String, "The state of the release, such as `deployed`.")),
        field("version", String, "The version of the chart."),
    ],
};

/// The fields of `RepositoryOpts`, whose files are paths in v3 and assets in v4.
const fn repository_fields(file: RowType) -> [Row; 6] {
    [
        field("caFile", file, "The certificates of the authorities to trust."),
        field("certFile", file, "The client's certificate."),
        field("keyFile", file, "The key of the client's certificate."),
        field("password", Secret, "The password for the repository."),
        field("repo", String, "The URL of the repository."),
        field("username", String, "The user name for the repository."),
    ]
}

const V3_REPOSITORY: TypeRow =
    TypeRow { name: "RepositoryOpts", description: REPOSITORY, fields: &repository_fields(String) };
const V4_REPOSITORY: TypeRow = TypeRow { fields: &repository_fields(Asset), ..V3_REPOSITORY };

#[rustfmt::skip]
const CHART: ResourceRow = ResourceRow {
    name: "Chart",
    category: Category::Component,
    description: "The objects of a chart, each as a resource of its own. Helm only renders them, so there is no \
                  release, and hooks do not run.",
    fields: &[
        required(input("chart", String, CHART_NAME)),
        input("dependencyUpdate", Bool, DEPENDENCY_UPDATE),
        input("devel", Bool, DEVEL),
        input("includeHooks", Bool, "Where the provider renders to a folder, write the hooks too, apart from tests."),
        input("keyring", Asset, KEYRING),
        input("name", String, "The name that the templates see as the release's. The default is the component's."),
        input("namespace", String, "The namespace that the templates see as the release's."),
        input("plainHttp", Bool, "Reach the registry over HTTP, without TLS."),
        input("postRenderer", Object("PostRenderer"), POST_RENDERER.description),
        input("repositoryOpts", Object("RepositoryOpts"), REPOSITORY),
        RESOURCE_PREFIX,
        RESOURCES,
        SKIP_AWAIT,
        input("skipCrds", Bool, SKIP_CRDS),
        input("valueYamlFiles", List(&Asset), VALUE_FILES),
        input("values", Map(&Any), VALUES),
        input("verify", Bool, VERIFY),
        input("version", String, VERSION),
    ],
};

const POST_RENDERER: TypeRow = TypeRow {
    name: "PostRenderer",
    description: "A program that reads the rendered manifests, and prints those to use instead.",
    fields: &[field("args", List(&String), "Its arguments."), required(field("command", String, "The program."))],
};

const DIRECTORY: ResourceRow = ResourceRow {
    name: "Directory",
    category: Category::Component,
    description: "The objects of a kustomization, each as a resource of its own.",
    fields: &[
        required(input("directory", String, "The folder of the kustomization, or its address in a git repository.")),
        input("namespace", String, "The namespace of objects that name none. The default is the provider's."),
        RESOURCE_PREFIX,
        RESOURCES,
        SKIP_AWAIT,
    ],
};

const CONFIG_FILE: ResourceRow = ResourceRow {
    name: "ConfigFile",
    category: Category::Component,
    description: "The objects of a YAML file, each as a resource of its own.",
    fields: &[
        required(input("file", String, "The path or the URL of the file.")),
        RESOURCE_PREFIX,
        RESOURCES,
        SKIP_AWAIT,
    ],
};

const CONFIG_GROUP: ResourceRow = ResourceRow {
    name: "ConfigGroup",
    category: Category::Component,
    description: "The objects of any number of YAML files and texts, each as a resource of its own.",
    fields: &[
        input("files", List(&String), "Paths, globs or URLs of files."),
        input("objs", List(&Any), "Objects, with the keys of a manifest."),
        RESOURCE_PREFIX,
        RESOURCES,
        SKIP_AWAIT,
        input("yaml", String, "A text with any number of documents."),
    ],
};
