//! The SDK for TypeScript: what the compiler says of it, what it sends, and how a project takes it in.

mod corpus;
mod wiring;

use std::process::Command;

use serde_json::{Value, json};

use crate::languages::spec_with_a_shared_enum;
use crate::support::crd::{self, add_field};
use crate::support::tools::tool;
use crate::support::{Run, Space, awkward, repository, tree};

pub const TSC: &str = "node_modules/typescript/bin/tsc";
const CRDS: [&str; 3] = ["crds", "--lang", "nodejs"];

/// Copies a folder of the repository into the project.
pub fn copy(space: &Space, from: &str, to: &str) {
    let files = tree(&repository().join(from));
    files
        .iter()
        .filter(|(path, _)| !path.ends_with('/'))
        .for_each(|(path, text)| space.write(&format!("{to}/{path}"), text));
}

/// Gives the project the installed packages, and the programs of `tests/nodejs`.
pub fn equipped(space: Space) -> Space {
    copy(&space, "tests/nodejs", ".");
    std::os::unix::fs::symlink(tool("node/node_modules"), space.path("node_modules")).unwrap();
    space
}

pub fn node(space: &Space, args: &[&str]) -> Run {
    let mut command = Command::new("node");
    command.args(args).current_dir(space.path("")).env_remove("KUBECONFIG");
    command.output().unwrap().into()
}

/// Runs a TypeScript file without checking it.
pub fn script(space: &Space, args: &[&str]) -> Run {
    let ts_node = tool("node/node_modules/ts-node/dist/bin-transpile.js");
    let options = [
        ts_node.to_str().unwrap(),
        "--skipProject",
        "-O",
        r#"{"module": "commonjs", "moduleResolution": "node10", "target": "es2022", "esModuleInterop": false}"#,
    ];
    node(space, &[&options, args].concat())
}

#[test]
fn a_new_field_rewrites_only_the_types_of_its_module() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]).with_args(&CRDS);
    space.build();
    space.edit("crds/widget.yaml", add_field("colour"));
    assert_eq!(space.build().written, ["nodejs/widgets/v1/_input.d.ts", "nodejs/widgets/v1/_output.d.ts"]);
    space.assert_equals_clean_build();
}

#[test]
fn the_configuration_names_and_versions_the_package() {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    let package = "[[package]]\nname = 'ours'\nsources = ['crds']\nlanguages = ['nodejs']\nversion = '1.2.3-rc.1'\n";
    let nodejs = "flat = true\nnodejs = { scope = '@acme', dependencies = { '@pulumi/kubernetes' = '>=4 \"' } }\n";
    space.write("k8sgen.toml", [package, nodejs].concat());
    space.build();
    let manifest: Value = serde_json::from_str(&space.read("sdk/package.json")).unwrap();
    assert_eq!([&manifest["name"], &manifest["version"]], ["@acme/ours", "1.2.3-rc.1"]);
    assert_eq!(manifest["dependencies"], json!({"@pulumi/kubernetes": ">=4 \"", "@pulumi/pulumi": "^3.142.0"}));
    assert_eq!(manifest["pulumi"], json!({"resource": false, "name": "kubernetes", "version": "4.34.2"}));
}

#[test]
#[ignore = "needs scripts/test"]
fn the_built_in_api_behaves_as_the_official_sdk() {
    let space = equipped(Space::empty().with_args(&["kubernetes:builtin", "--lang", "nodejs"]));
    space.build();
    // A part of the API has `types.enums` but no enum.
    space.try_build(&["--name", "part", "--out", "part", "--include", "core/v1/Pod"]).succeeds();
    script(&space, &["run.ts", "programs/builtin.ts", "sdk/nodejs", "part/nodejs"]).succeeds();

    // Compiled to another folder, the program runs on the SDK's TypeScript.
    let options = ["--module", "node16", "--target", "es2020", "--skipLibCheck", "--outDir", "bin"];
    node(&space, &[&[TSC, "programs/builtin.ts"][..], &options].concat()).succeeds();
    node(&space, &["bin/programs/builtin.js"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn packages_of_crds_work_side_by_side() {
    let space = equipped(Space::with(&["widget.yaml", "gadget.yaml"]).with_args(&CRDS));
    space.build();
    let text = json!({"type": "string"});
    let properties = json!({"id": text, "getProvider": text, "toString": text, "constructor": text});
    let root = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": properties});
    space.write("dial.json", crd::with_versions("widgets.example.com", "Dial", &[("v1", root)]));
    space.run(&["build", "dial.json", "--lang", "nodejs", "--name", "other", "--out", "other"]).succeeds();
    script(&space, &["run.ts", "programs/crds.ts", "sdk/nodejs", "other/nodejs"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn a_program_for_crd2pulumi_keeps_its_imports() {
    let space = equipped(Space::with(&["widget.yaml"]).with_args(&[]));
    space.write("k8sgen.toml", "[[package]]\nsources = ['crds']\nlanguages = ['nodejs']\ncompat = 'crd2pulumi'\n");
    space.build();
    script(&space, &["run.ts", "programs/crd2pulumi.ts", "sdk/nodejs"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn awkward_names_and_text_compile_and_are_sent_unchanged() {
    let space = equipped(Space::empty().with_args(&CRDS));
    let samples = awkward::samples(400);
    for (index, sample) in samples.iter().enumerate() {
        space.write(&format!("crds/{index}.json"), sample.crd());
        // Pulumi's runtime cannot send these two, and `programs/crds.ts` shows that they are refused.
        let mut manifest = sample.manifest();
        manifest.as_object_mut().unwrap().retain(|key, _| key != "id" && key != "urn");
        space.write(&format!("manifests/{index}.json"), manifest.to_string());
    }
    for label in "index function package utilities pulumi runtime undefined string exports require global".split(' ') {
        space.write(&format!("crds/{label}.json"), crd::with_fields(&format!("{label}.example.com"), "Array", &["a"]));
    }
    space.build();
    let replayed = script(&space, &["replay.ts", "sdk/nodejs", "manifests"]).succeeds();
    assert_eq!(replayed.stdout, format!("{} manifests replay exactly\n", samples.len()));
}

#[test]
#[ignore = "needs scripts/test"]
fn the_compiler_checks_the_values_of_a_large_enum() {
    let space = equipped(Space::empty().with_args(&CRDS));
    space.write("crds/spec.json", spec_with_a_shared_enum(1));
    space.build();
    let program = r#"
import { Thing } from "./sdk/nodejs/example/v1";

new Thing("a", { zone: "zone-1", spec: { field0: "zone-299" } });
// @ts-expect-error
new Thing("b", { spec: { field0: "nowhere" } });
// @ts-expect-error
new Thing("c", { zone: "nowhere" });
"#;
    space.write("program.ts", program);
    node(&space, &[TSC, "program.ts", "--noEmit", "--strict", "--module", "node16", "--skipLibCheck"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn the_compiler_reads_no_types_of_the_official_sdk_for_a_package_of_crds() {
    let space = equipped(Space::with(&["widget.yaml"]).with_args(&CRDS));
    space.build();
    let listed = node(&space, &[TSC, "sdk/nodejs/index.ts", "--listFilesOnly", "--module", "node16"]).succeeds().stdout;
    let official = listed.lines().filter_map(|path| Some(path.split_once("@pulumi/kubernetes/")?.1));
    assert_eq!(Vec::from_iter(official), ["utilities.d.ts"]);
}

#[test]
#[ignore = "needs scripts/test"]
fn metadata_has_the_types_of_the_official_sdk() {
    let space = equipped(Space::with(&["widget.yaml"]).with_args(&CRDS));
    space.build();
    script(&space, &["run.ts", "programs/metadata.ts", "sdk/nodejs"]).succeeds();
}
