//! The components that run in the program: `helm.Chart`, `yaml.ConfigFile`, `yaml.ConfigGroup` and
//! `kustomize.Directory`. They are written by hand, and need the SDK's own import path.

use super::package::GoPackage;
use super::settings::GoSdk;
use super::text::with_notice;
use crate::lang::file::File;
use crate::lang::template::Template;
use crate::model::{Category, Module};

const ARGS_FORMS: Template = Template::new(include_str!("files/builtin/argsForms.go.in"));
const CHART: Template = Template::new(include_str!("files/builtin/chart.go.in"));
const DIRECTORY: Template = Template::new(include_str!("files/builtin/directory.go.in"));
const KINDS: Template = Template::new(include_str!("files/builtin/kinds.go.in"));
const OBJECTS: Template = Template::new(include_str!("files/builtin/objects.go.in"));
const YAML: Template = Template::new(include_str!("files/builtin/yaml.go.in"));
const YAML_COMPONENTS: Template = Template::new(include_str!("files/builtin/configFile.go.in"));

pub fn of_root(sdk: &GoSdk) -> [File; 4] {
    let root = sdk.provider_root();
    let values = [("root", &*root)];
    [
        with_notice("internal/objects/objects.go", &OBJECTS.fill(&values)),
        with_notice("kustomize/directory.go", &(DIRECTORY.fill(&values) + &args_forms("Directory"))),
        with_notice("yaml/configFile.go", &YAML_COMPONENTS.fill(&values)),
        with_notice("yaml/yaml.go", &YAML.fill(&values)),
    ]
}

/// The file that stands beside the provider's resources in `helm/v3` or `yaml/v2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LocalFile {
    Chart,
    Kinds,
}

impl LocalFile {
    pub fn of(sdk: &GoSdk, module: &Module) -> Option<Self> {
        let has_components = module.resources.iter().any(|resource| resource.category == Category::Component);
        if !sdk.has_provider() {
            None
        } else if module.has_helm_release() {
            Some(Self::Chart)
        } else {
            (has_components && module.id.label == "yaml").then_some(Self::Kinds)
        }
    }

    pub fn file(self, package: &GoPackage) -> File {
        let values = [("root", &*package.sdk.provider_root()), ("package", package.name)];
        match self {
            Self::Chart => {
                with_notice("chart.go", &(CHART.fill(&values) + &args_forms("Chart") + &args_forms("Fetch")))
            }
            Self::Kinds => with_notice("kinds.go", &KINDS.fill(&values)),
        }
    }
}

/// What makes `<name>Args` an input, whose resolved value is the struct `resolved<name>`.
fn args_forms(name: &str) -> String {
    format!("\n{}", ARGS_FORMS.fill(&[("Name", name)]))
}
