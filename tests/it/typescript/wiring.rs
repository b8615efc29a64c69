//! The example, with its SDK taken in by each means. Installed packages are linked in, so that nothing is downloaded.

use std::process::Command;

use serde_json::{Value, json};

use super::{TSC, copy, node, script};
use crate::support::crd::add_field;
use crate::support::tools::tool;
use crate::support::{Run, Space, repository};

/// `protocol` is how the package manager spells a link to a folder.
fn example(protocol: &str) -> Space {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]).with_args(&[]);
    for name in ["index.ts", "k8sgen.toml", "package.json", "tsconfig.json"] {
        space.write(name, std::fs::read(repository().join("examples/typescript").join(name)).unwrap());
    }
    copy(&space, "tests/nodejs", "harness");
    space.edit("k8sgen.toml", |text| text.replace("../../schemas", "crds"));
    space.edit("package.json", |text| {
        let mut manifest: Value = serde_json::from_str(text).unwrap();
        let dependencies = manifest["dependencies"].as_object_mut().unwrap();
        dependencies.remove("@pulumi/crds").unwrap();
        for (name, range) in dependencies {
            *range = format!("{protocol}:{}", tool("node/node_modules").join(name).display()).into();
        }
        manifest.to_string()
    });
    space.build();
    space
}

fn manage(space: &Space, mut manager: Command, args: &[&str]) {
    manager.args(args).args(["--offline", "--ignore-scripts"]).current_dir(space.path("")).env("HOME", space.home());
    Run::from(manager.output().unwrap()).succeeds();
}

fn npm(space: &Space, args: &[&str]) {
    manage(space, Command::new("npm"), args);
}

/// Compiles the program, runs it, and returns what it sends by the names of its resources.
fn sent(space: &Space) -> Value {
    node(space, &[TSC, "--noEmit"]).succeeds();
    script(space, &["harness/example.ts"]).succeeds().event()
}

fn assert_sees_a_new_field(space: &Space) {
    space.edit("index.ts", |text| text.replace("size: ", "colour: \"red\", size: "));
    node(space, &[TSC, "--noEmit"]).exits(2).says("'colour' does not exist");
    space.edit("crds/widget.yaml", add_field("colour"));
    space.build();
    let sent = sent(space);
    assert_eq!(sent["storefront"]["spec"]["colour"], "red");
    assert_eq!(sent["backup"]["spec"]["from"], json!({"url": "http://storefront/orders"}));
}

#[test]
#[ignore = "needs scripts/test"]
fn a_project_of_npm_sees_a_new_field_with_no_reinstall() {
    let space = example("file");
    npm(&space, &["install", "./sdk/nodejs"]);
    assert_sees_a_new_field(&space);
}

#[test]
#[ignore = "needs scripts/test"]
fn a_project_of_pnpm_sees_a_new_field_with_no_reinstall() {
    let space = example("link");
    manage(&space, Command::new(tool("node/node_modules/.bin/pnpm")), &["add", "link:sdk/nodejs"]);
    assert_sees_a_new_field(&space);
}

#[test]
#[ignore = "needs scripts/test"]
fn the_packed_sdk_serves_typescript_and_es_modules() {
    let space = example("file");
    npm(&space, &["pack", "./sdk/nodejs"]);
    space.remove("sdk");
    npm(&space, &["install", "./pulumi-crds-0.1.0.tgz"]);
    assert_eq!(sent(&space)["backup"]["spec"]["driver"], json!({"batchSize": 500, "compression": "zstd"}));

    space.write("program.mjs", "import { widgets } from '@pulumi/crds';\nconsole.log(widgets.v1.WidgetPatch.name);\n");
    assert_eq!(node(&space, &["program.mjs"]).succeeds().stdout, "WidgetPatch\n");
}
