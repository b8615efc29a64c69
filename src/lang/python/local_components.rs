//! The components that run in the program: `helm.v3.Chart`, `yaml.ConfigFile`, `yaml.ConfigGroup` and
//! `kustomize.Directory`. They are written by hand.

use super::index::ExportedFile;
use super::project::with_notice;
use crate::lang::file::File;
use crate::lang::template::Template;

pub struct ComponentFile {
    pub stem: &'static str,
    classes: &'static [&'static str],
    text: Template,
}

pub const HELM: ComponentFile = ComponentFile {
    stem: "helm",
    classes: &["BaseChartOpts", "Chart", "ChartOpts", "FetchOpts", "LocalChartOpts"],
    text: Template::new(include_str!("files/builtin/helm/v3/helm.py")),
};

pub const KUSTOMIZE: ComponentFile = ComponentFile {
    stem: "kustomize",
    classes: &["Directory"],
    text: Template::new(include_str!("files/builtin/kustomize/kustomize.py")),
};

pub const YAML: ComponentFile = ComponentFile {
    stem: "yaml",
    classes: &["ConfigFile", "ConfigGroup"],
    text: Template::new(include_str!("files/builtin/yaml/yaml.py")),
};

impl ComponentFile {
    pub fn file(&self) -> File {
        with_notice(&format!("{}.py", self.stem), &self.text.text())
    }

    pub fn exports(&self) -> ExportedFile {
        ExportedFile { stem: self.stem.into(), classes: self.classes.iter().map(|&class| class.into()).collect() }
    }
}
