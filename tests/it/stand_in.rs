//! The package named `kubernetes` in the place of the official one, and the habits of programs that were written for that.

mod go;
mod names;
mod python;
mod typescript;

use std::path::Path;

use serde_json::{Value, json};

use crate::go::program::Program;
use crate::support::corpus::corpus;
use crate::support::tools::tool;
use crate::support::{Space, crd};
use crate::typescript::{TSC, copy, node, script};

const ALL_LANGUAGES: [&str; 2] = ["--lang", "python,nodejs,go,schema"];

/// A project with the programs and files of `tests/stand_in`, and the built-in API in `sdk`.
fn with_components(language: &str) -> Space {
    let space = Space::empty().with_args(&["kubernetes:builtin", "shelf.json", "--lang", language]);
    // The manifests have an object of this kind, which must stay as untyped as the official SDK has it.
    space.write("shelf.json", crd::with_fields("shop.example.com", "Shelf", &["maxLoad"]));
    copy(&space, "tests/stand_in", ".");
    space.build();
    space
}

/// Gives a project the installed packages, with these folders in the place of some.
pub fn link_packages(space: &Space, replaced: &[(&str, &Path)]) {
    if space.exists("node_modules") {
        std::fs::remove_dir_all(space.path("node_modules")).unwrap();
    }
    for name in ["@pulumi/kubernetes", "@pulumi/pulumi", "@types/node", "ts-node", "typescript", "yaml"] {
        if replaced.iter().all(|(other, _)| *other != name) {
            link(space, name, &tool("node/node_modules").join(name));
        }
    }
    replaced.iter().for_each(|(name, folder)| link(space, name, folder));
}

fn link(space: &Space, name: &str, folder: &Path) {
    let link = space.path("node_modules").join(name);
    std::fs::create_dir_all(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(folder, link).unwrap();
}

/// A CRD with a case of each rule that all languages share.
pub fn semantics() -> String {
    let text = json!({"type": "string"});
    let nullable = json!({"type": "string", "nullable": true});
    let object = |properties: Value| json!({"type": "object", "properties": properties});
    let open = "x-kubernetes-preserve-unknown-fields";
    let spec = object(json!({
        "maxLoad": {"type": "integer", "description": "How much it holds. In kilograms.", "default": 5, "maximum": 90},
        "oldLoad": {"type": "integer", "description": "How much it held. This field is deprecated."},
        "size": {"type": "string", "enum": ["small", "x-large", "", "!=", "input"]},
        "code": {"type": "integer", "enum": [301, -1]},
        "limit": nullable,
        "slots": {"type": "array", "items": nullable},
        "gate": {"type": "object", "required": ["until"], "properties": {"until": nullable}},
        "steps": {"type": "array", open: true, "items": object(json!({"stepName": text}))},
        "extra": {"type": "object", open: true, "properties": {"known": text}},
        "template": {"type": "object", "x-kubernetes-embedded-resource": true, "properties": {"note": text}},
        "schemaBits": object(json!({"x-kubernetes-list-type": text})),
        "match": {"type": "array", "items": object(json!({"key": text, "values": {"type": "array", "items": text}}))},
    }));
    let root = json!({"type": "object", "description": "A thing to play with.", "properties": {"spec": spec}});
    let mut crd: Value = serde_json::from_str(&crd::with_versions(
        "toys.example.com",
        "Toy",
        &[("v1", root.clone()), ("v1beta1", root)],
    ))
    .unwrap();
    crd["spec"]["versions"][1]["deprecated"] = true.into();
    crd.to_string()
}

fn with_toys(language: &str) -> Space {
    let space = Space::empty().with_args(&["crds", "--lang", language]);
    space.write("crds/toy.json", semantics());
    space.build();
    space
}

/// The same resources are registered, and each with the same name, parent, aliases, secrets, inputs and options.
#[track_caller]
fn assert_same_requests(ours: &Value, official: &Value) {
    let [ours, official] = [ours, official].map(|requests| requests.as_object().unwrap());
    assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(official.keys()));
    assert!(official.len() > 18, "{:?}", Vec::from_iter(official.keys()));
    for (key, request) in official {
        assert!(ours[key] == *request, "{key} is\n{:#}\nand not\n{request:#}", ours[key]);
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn the_nine_resources_ask_what_the_official_ones_do_in_python() {
    let space = with_components("python");
    let official = tool("releases/python/official");
    let record = |folders: &[_]| space.python_with(folders, &["-m", "recorded"]).succeeds().event();
    assert_same_requests(&record(&[space.path("sdk/python"), official.clone()]), &record(&[official]));
    let on_lowest = record(&[space.path("sdk/python"), tool("releases/python/lowest")]);
    assert_eq!(on_lowest["kubernetes:core/v1:ConfigMap after"]["object"]["data"]["class"], "ServiceAccount");

    let sdk = ["_manifests.py", "_runtime.py", "helm", "kustomize", "yaml"]
        .map(|path| format!("sdk/python/pulumi_kubernetes/{path}"));
    space.pyright(&sdk.iter().map(String::as_str).collect::<Vec<_>>()).succeeds();
    space.assert_checkers_report_only_the_wrong_lines(&space.read("program.py"));
}

#[test]
#[ignore = "needs scripts/test"]
fn the_nine_resources_ask_what_the_official_ones_do_in_typescript() {
    let space = with_components("nodejs");
    copy(&space, "tests/nodejs", "harness");
    let record = || script(&space, &["harness/recorded.ts"]).succeeds().event();
    link_packages(&space, &[]);
    let official = record();
    let sdk = space.path("sdk/nodejs");
    link_packages(&space, &[("@pulumi/kubernetes", &sdk)]);
    assert_same_requests(&record(), &official);
    node(&space, &[TSC, "program.ts", "--noEmit", "--strict", "--module", "node16", "--skipLibCheck"]).succeeds();

    for release in ["lowest", "newest"] {
        let pulumi = tool(&format!("releases/node/{release}/node_modules/@pulumi/pulumi"));
        link_packages(&space, &[("@pulumi/kubernetes", &sdk), ("@pulumi/pulumi", &pulumi)]);
        assert_eq!(record()["kubernetes:core/v1:ConfigMap after"]["object"]["data"]["class"], "ServiceAccount");
    }
}

/// The official module takes many minutes to compile, so the names that it gives are written down here.
#[test]
#[ignore = "needs scripts/test"]
fn the_nine_resources_have_the_official_names_in_go() {
    let mut program = Program::new();
    program.replace_official("core/v1/{ConfigMap,Secret}");
    program.check();
    copy(&program.space, "tests/stand_in", ".");
    program.space.write("program/components.go", program.space.read("program.go"));
    let requests = program.run(include_str!("../go/testdata/recorded/main.go")).event();

    let line = |(key, request): (&String, &Value)| {
        let parent = request["parent"].as_str().unwrap().rsplit("::").next().unwrap();
        let remote = if request["remote"] == true { ", remote" } else { "" };
        format!("{} in {parent}{remote}\n", key.trim_start_matches("kubernetes:"))
    };
    let expected = "\
core/v1:ConfigMap after in project-stack
core/v1:ConfigMap old-default/group-a in group
core/v1:ConfigMap old-group-b in group
core/v1:ConfigMap old-kustomize-old in directory
core/v1:ConfigMap old-object in group
core/v1:ConfigMap old-old-chart in chart
core/v1:Secret default/token in file
core/v1:ServiceAccount listed in file
helm.sh/v3:Chart chart in project-stack
helm.sh/v3:Release release in project-stack
helm.sh/v4:Chart remote-chart in project-stack, remote
kustomize/v2:Directory remote-directory in project-stack, remote
kustomize:Directory directory in project-stack
shop.example.com/v1:Shelf decoded in file
yaml/v2:ConfigFile remote-file in project-stack, remote
yaml/v2:ConfigGroup remote-group in project-stack, remote
yaml:ConfigFile file in project-stack
yaml:ConfigGroup group in project-stack
";
    assert_eq!(requests.as_object().unwrap().iter().map(line).collect::<String>(), expected);
    let sent = |key: &str| &requests[format!("kubernetes:{key}")]["object"];
    assert_eq!(sent("helm.sh/v3:Release release")["compat"], "true");
    assert_eq!(sent("core/v1:Secret default/token")["stringData"]["value"], json!({"key": "value"}));
    assert_eq!(sent("core/v1:ConfigMap after")["data"]["secret"], "token");
    assert_eq!(sent("core/v1:ConfigMap old-old-chart")["data"]["greeting"], "hi");
    assert_eq!(sent("core/v1:ConfigMap old-object")["metadata"]["annotations"]["pulumi.com/skipAwait"], "true");
    assert_eq!(sent("shop.example.com/v1:Shelf decoded")["metadata"]["labels"]["changed"], "yes");
    assert_eq!(requests["kubernetes:helm.sh/v3:Chart chart"]["aliases"], 1);
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn flux_keeps_its_import_paths_beside_the_providers_resources() {
    let space =
        Space::empty().with_args(&["kubernetes:builtin", "crds", &corpus().path("crds/flux"), "--exclude", "core/*"]);
    for label in ["config", "yaml"] {
        space.write(&format!("crds/{label}.json"), crd::with_fields(&format!("{label}.example.com"), "Thing", &["a"]));
    }
    space.try_build(&[&ALL_LANGUAGES[..], &["--deny-warnings"]].concat()).succeeds();
    let names = "helm.v2.HelmRelease helm.v3.Release helm.v3.Chart helm.v4.Chart kustomize.v1.Kustomization \
                 kustomize.v2.Directory kustomize.Directory yaml.v1.Thing yaml.v2.ConfigFile yaml.ConfigFile config.v1.Thing";
    let each = |line: fn(&str) -> String| names.split(' ').map(line).collect::<String>();
    space
        .python(&format!("import pulumi_kubernetes as k8s\n{}", each(|name| format!("assert k8s.{name}.__name__\n"))))
        .succeeds();
    link_packages(&space, &[("@pulumi/kubernetes", &space.path("sdk/nodejs"))]);
    space.write(
        "program.ts",
        format!("import * as k8s from '@pulumi/kubernetes';\n{}", each(|name| format!("k8s.{name}.name;\n"))),
    );
    script(&space, &["program.ts"]).succeeds();
    node(&space, &[TSC, "program.ts", "--noEmit", "--strict", "--module", "node16", "--skipLibCheck"]).succeeds();
    for file in [
        "helm/v2/helmRelease",
        "helm/v3/release",
        "kustomize/v1/kustomization",
        "kustomize/directory",
        "config/config",
        "config/v1/thing",
    ] {
        assert!(space.exists(&format!("sdk/go/kubernetes/{file}.go")), "{file}");
    }
}

#[test]
fn a_kind_in_a_module_of_the_providers_shares_it_or_keeps_its_name() {
    let space = Space::empty().with_args(&["kubernetes:builtin", "crds", "--include", "helm.example.com/*"]);
    let in_v3 = |kind: &str| crd::with_versions("helm.example.com", kind, &[("v3", json!({"type": "object"}))]);
    let module = "sdk/python/pulumi_kubernetes/helm/v3";
    space.write("crds/a.json", in_v3("HelmRelease"));
    space.try_build(&["--deny-warnings"]).succeeds();
    assert!(["HelmRelease", "Release", "helm"].iter().all(|stem| space.exists(&format!("{module}/{stem}.py"))));

    space.write("crds/a.json", in_v3("Release"));
    space.try_build(&[]).succeeds().says("helm/v3 lacks the provider's own resources");
    assert!(space.read(&format!("{module}/Release.py")).contains("kubernetes:helm.example.com/v3:Release"));
}

#[test]
fn the_schema_has_the_providers_resources() {
    let schema: Value = serde_json::from_str(&with_components("schema").read("sdk/schema/schema.json")).unwrap();
    let resource = |token: &str| &schema["resources"][format!("kubernetes:{token}")];
    for token in ["helm.sh/v4:Chart", "kustomize/v2:Directory", "yaml/v2:ConfigFile", "yaml/v2:ConfigGroup"] {
        assert_eq!(resource(token)["isComponent"], true, "{token}");
    }
    assert_eq!(resource("helm.sh/v3:Release")["requiredInputs"], json!(["chart"]));
    assert_eq!(schema["types"]["kubernetes:helm.sh/v3:RepositoryOpts"]["properties"]["password"]["secret"], true);
}

#[test]
fn a_package_named_kubernetes_has_the_providers_version_unless_it_sets_one() {
    for (settings, version) in [
        ("", "4.34.2"),
        ("provider-version = '4.30.0'", "4.30.0"),
        ("version = '1.0.0'", "1.0.0"),
        ("name = 'k8s'", "0.1.0"),
    ] {
        let space = Space::empty().with_args(&[]);
        let package =
            "sources = ['kubernetes:builtin']\ninclude = ['core/v1/Secret']\nlanguages = ['python', 'nodejs']";
        space.write("k8sgen.toml", format!("[[package]]\n{package}\n{settings}\n"));
        space.build();
        assert!(space.read("sdk/python/pyproject.toml").contains(&format!("\nversion = \"{version}\"")), "{settings}");
        assert!(
            space.read("sdk/nodejs/package.json").contains(&format!("\n  \"version\": \"{version}\"")),
            "{settings}"
        );
    }
}

#[test]
fn the_list_of_a_custom_kind_says_that_it_cannot_be_created() {
    let space = with_toys(ALL_LANGUAGES[1]);
    for file in [
        "python/pulumi_crds/toys/v1/ToyList.py",
        "nodejs/toys/v1/index.ts",
        "go/kubernetes/toys/v1/toyList.go",
        "schema/schema.json",
    ] {
        assert!(space.read(&format!("sdk/{file}")).contains("It cannot be created"), "{file}");
    }
    assert!(
        !with_components("python")
            .read("sdk/python/pulumi_kubernetes/core/v1/PodList.py")
            .contains("cannot be created")
    );
}

#[test]
fn an_embedded_resource_requires_its_kind_except_in_the_mode_of_crd2pulumi() {
    for (compat, key) in [("", "kind: "), ("compat = 'crd2pulumi'", "kind?: ")] {
        let space = with_toys("nodejs").with_args(&[]);
        space.write("k8sgen.toml", format!("[[package]]\nsources = ['crds']\nlanguages = ['nodejs']\n{compat}\n"));
        space.build();
        let inputs = space.read("sdk/nodejs/toys/v1/_input.d.ts");
        let template = inputs.split("interface ToySpecTemplate {").nth(1).unwrap().split('}').next().unwrap();
        assert!(template.contains(key), "{template}");
    }
}
