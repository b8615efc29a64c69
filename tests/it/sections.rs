//! A large module, whose types in Python and TypeScript are divided by kind.

use serde_json::{Value, json};

use crate::support::{Space, crd};
use crate::typescript::{TSC, equipped, node, script};

const MODULE: &str = "python/pulumi_crds/example/v1";

/// A kind with 400 fields of its own, the field `extra`, and a shape that all kinds share.
fn kind(name: &str, extra: &str) -> String {
    let own = (0..400).map(|index| format!("of{name}{index}")).chain([extra.into()]);
    let mut properties: Value = own.map(|field| (field, json!({"type": "string"}))).collect();
    properties["secretRef"] =
        json!({"type": "object", "required": ["keyName"], "properties": {"keyName": {"type": "string"}}});
    properties["labels"] = json!({"type": "object", "additionalProperties": {"type": "string"}});
    crd::with_spec("example.com", name, json!({"type": "object", "properties": properties}))
}

/// `Mapping` is also a word that the files of the other kinds import.
fn large() -> Space {
    large_in("python")
}

fn large_in(language: &'static str) -> Space {
    let space = Space::empty().with_args(&["crds", "--lang", language]);
    for name in ["Apple", "Mapping", "Quince", "Zucchini"] {
        space.write(&format!("crds/{name}.json"), kind(name, "size"));
    }
    space.build();
    space
}

#[test]
fn an_edit_rewrites_the_types_of_its_own_kind_alone() {
    let space = large();
    space.write("crds/Quince.json", kind("Quince", "colour"));
    let expected = ["inputs", "outputs"].map(|side| format!("{MODULE}/_types/Quince_{side}.py"));
    assert_eq!(space.build().written, expected);
    let explained = space.run(&["explain", &format!("sdk/{}", expected[0])]).says("crds/Quince.json changed");
    assert!(!explained.stdout.contains("Apple"), "{explained:?}");

    // Once a watcher has seen the module, it prints these two and the four files that list names.
    let watch = space.watch(&[]);
    watch.built();
    let [_, second] = ["flavour", "texture"].map(|field| {
        space.save("crds/Quince.json", kind("Quince", field));
        watch.built()
    });
    assert_eq!(second["queries"], json!({"parse": 1, "lower": 1, "render": 6}));
    assert_eq!(second["changes"], json!(["- Quince.spec.flavour (breaking)", "+ Quince.spec.texture"]));
    space.assert_equals_clean_build();
}

#[test]
fn a_shared_shape_outlives_the_kind_that_held_it_and_a_module_that_shrinks_is_whole_again() {
    let space = large();
    let watch = space.watch(&[]);
    watch.built();
    for (name, is_divided) in [("Apple", true), ("Mapping", true), ("Quince", false)] {
        space.remove(&format!("crds/{name}.json"));
        watch.built();
        assert_eq!(space.exists(&format!("sdk/{MODULE}/_types")), is_divided, "without {name}");
        space.assert_equals_clean_build();
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn a_deployment_loads_the_types_of_pods_and_not_all_of_core() {
    let space = Space::empty().with_args(&["kubernetes:builtin"]);
    space.build();
    let program = r#"
import sys
import harness
from pulumi_kubernetes.apps.v1 import Deployment

spec = {"selector": {}, "template": {"spec": {"containers": [{"name": "a", "image_pull_policy": "Never"}]}}}
sent = harness.run(lambda: Deployment("d", spec=spec) and None)
assert sent["d"].inputs["spec"]["template"]["spec"]["containers"] == [{"name": "a", "imagePullPolicy": "Never"}]
loaded = {name.rpartition(".")[2].split("_")[0] for name in sys.modules if "core.v1._types." in name}
assert loaded == {"Pod", "PodTemplate"}, loaded
"#;
    space.python(program).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn a_program_has_every_name_and_loads_only_what_it_uses() {
    let space = large();
    let program = r#"
import sys
import harness
from pulumi_crds.example import v1

spec = {"size": "a", "secret_ref": v1.QuinceSpecSecretRefArgs(key_name="b")}
sent = harness.run(lambda: v1.Quince("q", spec=spec) and None)
assert sent["q"].inputs["spec"] == {"size": "a", "secretRef": {"keyName": "b"}}
loaded = {name.rpartition(".")[2].split("_")[0] for name in sys.modules if "._types." in name}
assert loaded == {"Apple", "Quince"}, loaded

from pulumi_crds.example.v1._inputs import ZucchiniSpecPatchArgsDict
from pulumi_crds.example.v1.outputs import *
assert Mapping is v1.outputs.Mapping and ZucchiniSpecSecretRef is AppleSpecSecretRef
assert {"ZucchiniSpecPatchArgsDict", "MappingSpecSecretRefArgs", "Quince"} <= set(dir(v1))
assert not hasattr(v1, "QuinceSpecTypoArgs") and not hasattr(v1.outputs, "QuinceSpecArgs")
"#;
    space.python(program).succeeds();

    let program = r#"
from pulumi_crds.example import v1

def size(mapping: v1.outputs.Mapping) -> str | None:
    return mapping.spec.size if mapping.spec else None

v1.Zucchini("a", spec=v1.ZucchiniSpecArgs(labels={"a": "b"}, secret_ref={"key_name": "b"}))
v1.Zucchini("b", spec={"secret_ref": {"key_namee": "b"}})  # wrong
"#;
    space.assert_checkers_report_only_the_wrong_lines(program);
}

#[test]
fn an_edit_rewrites_the_typescript_of_its_own_kind_alone() {
    let space = large_in("nodejs");
    space.write("crds/Quince.json", kind("Quince", "colour"));
    let expected = ["input", "output"].map(|side| format!("nodejs/example/v1/_types/Quince_{side}.d.ts"));
    assert_eq!(space.build().written, expected);
    let explained = space.run(&["explain", &format!("sdk/{}", expected[0])]).says("crds/Quince.json changed");
    assert!(!explained.stdout.contains("Apple"), "{explained:?}");

    // Once a watcher has seen the module, it prints these two, the two that list the sections, and the index's four.
    let watch = space.watch(&[]);
    watch.built();
    let [_, second] = ["flavour", "texture"].map(|field| {
        space.save("crds/Quince.json", kind("Quince", field));
        watch.built()
    });
    assert_eq!(second["queries"], json!({"parse": 1, "lower": 1, "render": 8}));

    for (name, is_divided) in [("Apple", true), ("Mapping", true), ("Quince", false)] {
        space.remove(&format!("crds/{name}.json"));
        watch.built();
        assert_eq!(space.exists("sdk/nodejs/example/v1/_types"), is_divided, "without {name}");
        space.assert_equals_clean_build();
    }
}

#[test]
fn typescript_does_not_divide_the_built_in_api() {
    let space = Space::empty().with_args(&["kubernetes:builtin", "--include", "core/v1/*", "--lang", "python,nodejs"]);
    space.build();
    assert!(space.exists("sdk/python/pulumi_kubernetes/core/v1/_types") && !space.exists("sdk/nodejs/core/v1/_types"));
}

#[test]
#[ignore = "needs scripts/test"]
fn a_typescript_program_has_every_name_of_a_divided_module() {
    let space = equipped(large_in("nodejs"));
    let program = r#"
import * as crds from "./sdk/nodejs";
import type * as outputs from "./sdk/nodejs/types/output";

const secretRef: crds.types.input.example.v1.ZucchiniSpecSecretRef = { keyName: "a" };
export const spec: crds.types.input.example.v1.QuinceSpec = { secretRef, ofQuince7: "b" };
export const keyName = (mapping: outputs.example.v1.Mapping): string => mapping.spec.secretRef.keyName;
// @ts-expect-error
export const misspelt = () => new crds.example.v1.Zucchini("a", { spec: { secretRef: { keyName: "a", typo: "b" } } });
console.log(crds.example.v1.Quince.name);
"#;
    space.write("program.ts", program);
    let options = ["--strict", "--module", "node16", "--target", "es2020", "--skipLibCheck", "--outDir", "bin"];
    node(&space, &[&[TSC, "program.ts"][..], &options].concat()).succeeds();
    node(&space, &["bin/program.js"]).succeeds().says("Quince");

    // This also checks the SDK's own declarations.
    let manifest = json!({"apiVersion": "example.com/v1", "kind": "Quince", "spec": {"secretRef": {"keyName": "a"}}});
    space.write("manifests/quince.json", manifest.to_string());
    script(&space, &["replay.ts", "sdk/nodejs", "manifests"]).succeeds().says("1 manifests replay exactly");
}
