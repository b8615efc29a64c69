//! The components that run in the program: `helm.v3.Chart`, `yaml.ConfigFile`, `yaml.ConfigGroup` and
//! `kustomize.Directory`. Their code and their declarations are written by hand, and this gives them their import paths.

use std::collections::BTreeMap;

use super::js_and_ts::JsAndTs;
use super::names;
use super::project::with_notice;
use super::text::{comment, quoted};
use crate::lang::file::File;
use crate::lang::template::Template;
use crate::lang::text::put;
use crate::model::{Category, Module, ModuleSummary, Variant};

const CODE: Template = Template::new(include_str!("files/_manifests.js"));
const DECLARATIONS: Template = Template::new(include_str!("files/_components.d.ts.in"));

/// The interface in which a module lists its kinds. No kind has an underscore at the start of its name.
const KINDS: &str = "_Kinds";

/// A file in which the official SDK has some of the components. The index of its folder offers them too.
struct ComponentFile {
    folder: &'static str,
    stem: &'static str,
    /// Each class, with its description.
    classes: &'static [(&'static str, &'static str)],
    functions: &'static [&'static str],
    types: &'static [&'static str],
}

const HELM: ComponentFile = ComponentFile {
    folder: "helm/v3",
    stem: "helm",
    classes: &[("Chart", "The objects of a chart, each as a resource of its own. Helm only renders them.")],
    functions: &[],
    types: &["ChartOpts", "FetchOpts", "LocalChartOpts"],
};

const IN_GROUPS: [ComponentFile; 2] = [
    ComponentFile {
        folder: "kustomize",
        stem: "kustomize",
        classes: &[("Directory", "The objects of a kustomization, each as a resource of its own.")],
        functions: &[],
        types: &["DirectoryOpts"],
    },
    ComponentFile {
        folder: "yaml",
        stem: "yaml",
        classes: &[
            ("CollectionComponentResource", "A component with a resource for each of its objects."),
            ("ConfigFile", "The objects of a YAML file, each as a resource of its own."),
            ("ConfigGroup", "The objects of any number of YAML files and texts, each as a resource of its own."),
        ],
        functions: &["getChildOpts", "getInvokeOpts", "parse", "skipAwait"],
        types: &["ConfigFileOpts", "ConfigGroupOpts", "ConfigOpts"],
    },
];

pub fn of_root(modules: &[ModuleSummary]) -> Vec<File> {
    let (mut imports, mut kinds) = (String::new(), Vec::new());
    for ModuleSummary { id, .. } in modules.iter().filter(|module| !module.api_versions.is_empty()) {
        let name = format!("{}${}", id.label, id.version);
        put!(imports, "import {{ {KINDS} as {name} }} from \"./{}/_resources\";", names::folder(id));
        kinds.push(name);
    }
    let declarations = DECLARATIONS.fill(&[("imports", &imports), ("kinds", &kinds.join(",\n    "))]);
    let mut files = vec![with_notice("_components.d.ts", &declarations)];
    files.extend(JsAndTs::by_hand(CODE).files("_manifests"));
    files.extend(IN_GROUPS.iter().flat_map(ComponentFile::files));
    files
}

pub fn of_helm() -> [File; 2] {
    HELM.files()
}

pub fn forward_from_helm(index: &mut JsAndTs) {
    HELM.forward(index);
}

pub fn forward_from_group(index: &mut JsAndTs, group: &str) {
    IN_GROUPS.iter().filter(|file| file.folder == group).for_each(|file| file.forward(index));
}

/// Prints the interface from which `getResource` takes the classes of a module's built-in kinds.
pub fn declare_kinds(out: &mut String, module: &Module) {
    let mut classes = BTreeMap::new();
    for resource in module.resources.iter().filter(|resource| resource.category == Category::Object) {
        let identity = &resource.identity;
        if identity.builtin && identity.variant != Variant::Patch {
            classes.insert(format!("{}/{}", identity.gvk.api_version(), identity.gvk.kind), &identity.name);
        }
    }
    put!(out, "\nexport interface {KINDS} {{");
    for (kind, class) in classes {
        put!(out, "    {}: {class};", quoted(&kind));
    }
    put!(out, "}}");
}

impl ComponentFile {
    fn files(&self) -> [File; 2] {
        let root = "../".repeat(self.folder.split('/').count());
        let mut code = JsAndTs::new();
        put!(code.js, "const {{ manifests }} = require(\"{root}_manifests\");");
        put!(code.ts, "import type * as declared from \"{root}_components\";");
        put!(code.ts, "import {{ manifests }} from \"{root}_manifests\";");
        put!(code.ts, "export type {{ {} }} from \"{root}_components\";", self.types.join(", "));
        for (class, description) in self.classes {
            put!(code.ts);
            comment(&mut code.ts, "", description, None);
            code.class(class, &format!("declared.{class}"), &format!("manifests.{class}"));
        }
        put!(code.ts);
        for function in self.functions {
            code.constant(function, &format!("typeof declared.{function}"), &format!("manifests.{function}"));
        }
        code.files(&format!("{}/{}", self.folder, self.stem))
    }

    fn forward(&self, index: &mut JsAndTs) {
        let path = format!("./{}", self.stem);
        put!(index.js);
        put!(index.ts);
        for name in self.classes.iter().map(|(class, _)| class).chain(self.functions) {
            index.forward(name, &path);
        }
        put!(index.ts, "export type {{ {} }} from \"{path}\";", self.types.join(", "));
    }
}
