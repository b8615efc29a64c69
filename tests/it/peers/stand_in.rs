//! Stacks with all nine resources for Helm, YAML and Kustomize, and the values that only a real server can judge.

use serde_json::{Value, json};

use super::deployment::Stack;
use crate::go::program::{OFFICIAL, go};
use crate::stand_in::{link_packages, semantics};
use crate::support::repository;
use crate::support::tools::tool;
use crate::typescript::{TSC, copy, node};

const GO_MAIN: &str =
    "package main\n\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n\nfunc main() { pulumi.Run(program) }\n";

fn with_components(runtime: &str) -> Stack {
    let stack = Stack::new(runtime);
    copy(&stack.space, "tests/stand_in", ".");
    stack
}

/// Deploys with the official SDK, and then expects no change once `switch` has put ours in its place.
fn assert_switches_unseen(stack: &Stack, switch: impl FnOnce()) {
    let up = || {
        stack.pulumi(&["up", "--yes", "--skip-preview"]);
        stack.pulumi(&["stack", "output", "--json", "--show-secrets"]).stdout
    };
    let outputs = up();
    assert_deployed(stack, &outputs);
    assert_eq!(stack.plan(), [].into(), "the official SDK itself sees a change");
    switch();
    assert_eq!(stack.plan(), [].into(), "{}", stack.pulumi(&["preview", "--diff"]).stdout);
    stack.pulumi(&["up", "--yes", "--skip-preview", "--expect-no-changes"]);
    assert_eq!(up(), outputs);
}

fn assert_deployed(stack: &Stack, outputs: &str) {
    assert_eq!(serde_json::from_str::<Value>(outputs).unwrap(), json!({"objects": ["ConfigMap"], "revision": 1}));
    let maps = stack.cluster.kubectl(&["get", "configmaps", "--output=name"]).succeeds().stdout;
    for name in
        "after group-a group-b new-kustomized old-chart old-kustomized release- remote-chart remote-file".split(' ')
    {
        assert!(maps.contains(&format!("configmap/{name}")), "no {name} in {maps}");
    }
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI and K8SGEN_PROVIDER"]
fn a_python_stack_of_the_official_sdk_sees_no_change_on_ours() {
    let stack = with_components("python");
    let space = &stack.space;
    space.write("__main__.py", space.read("program.py"));
    std::os::unix::fs::symlink(tool("releases/python/official"), space.path("site")).unwrap();
    assert_switches_unseen(&stack, || {
        std::fs::remove_file(space.path("site")).unwrap();
        space.run(&["build", "kubernetes:builtin"]).succeeds();
    });
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI and K8SGEN_PROVIDER"]
fn a_node_stack_of_the_official_sdk_sees_no_change_on_ours() {
    let stack = with_components("nodejs");
    let space = &stack.space;
    space.write("package.json", "{}");
    space.write("index.js", "module.exports = require('./program.js');");
    link_packages(space, &[]);
    node(space, &[TSC, "program.ts", "--noCheck", "--module", "node16"]).succeeds();
    assert_switches_unseen(&stack, || {
        space.run(&["build", "kubernetes:builtin", "--lang", "nodejs"]).succeeds();
        link_packages(space, &[("@pulumi/kubernetes", &space.path("sdk/nodejs"))]);
    });
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI and K8SGEN_PROVIDER"]
fn a_go_stack_deploys() {
    let stack = with_components("go");
    let space = &stack.space;
    space.write("main.go", GO_MAIN);
    for file in ["go.mod", "go.sum"] {
        space.write(file, std::fs::read(repository().join("tests/go").join(file)).unwrap());
    }
    let package = "sources = ['kubernetes:builtin']\ninclude = ['core/v1/{ConfigMap,Secret}']\nlanguages = ['go']";
    space.write("k8sgen.toml", format!("[[package]]\n{package}\ngo.module = '{OFFICIAL}'\n"));
    space.run(&["build"]).succeeds();
    go(&space.path(""), &["mod", "edit", &format!("-replace={OFFICIAL}=./sdk/go")]).succeeds();
    stack.pulumi(&["up", "--yes"]);
    assert_deployed(&stack, &stack.pulumi(&["stack", "output", "--json", "--show-secrets"]).stdout);
    assert_eq!(stack.plan(), [].into());
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI and K8SGEN_PROVIDER"]
fn nulls_and_unknown_fields_reach_the_server_and_renamed_fields_come_back() {
    let python = "import pulumi
from pulumi_crds.toys.v1 import Toy, ToySpecGateArgs
spec = {'gate': ToySpecGateArgs(until=None), 'slots': ['a', None], 'steps': [{'other': 1}], 'schema_bits': {'x_kubernetes_list_type': 'map'}}
pulumi.export('read', Toy('toy', metadata={'name': 'toy'}, spec=spec).spec.schema_bits.x_kubernetes_list_type)";
    let javascript = "const { Toy } = require('./sdk/nodejs/toys/v1');
const spec = {gate: {until: null}, slots: ['a', null], steps: [{other: 1}], schemaBits: {'x-kubernetes-list-type': 'map'}};
exports.read = new Toy('toy', {metadata: {name: 'toy'}, spec}).spec.schemaBits['x-kubernetes-list-type'];";
    for (runtime, file, program) in [("python", "__main__.py", python), ("nodejs", "index.js", javascript)] {
        let stack = Stack::new(runtime);
        let space = &stack.space;
        space.write("toys/toy.json", semantics());
        stack.cluster.apply_crds(space.path("toys"));
        space.run(&["build", "toys", "--lang", runtime]).succeeds();
        space.write(file, program);
        space.write("package.json", "{}");
        link_packages(space, &[]);
        stack.pulumi(&["up", "--yes", "--skip-preview"]);
        assert_eq!(stack.pulumi(&["stack", "output", "read"]).stdout.trim(), "map");
        let toy = stack.cluster.kubectl(&["get", "toys.v1.toys.example.com", "toy", "--output=json"]).succeeds();
        let spec = &serde_json::from_str::<Value>(&toy.stdout).unwrap()["spec"];
        let sent = json!([{"until": null}, ["a", null], [{"other": 1}]]);
        assert_eq!(json!([spec["gate"], spec["slots"], spec["steps"]]), sent);
    }
}
