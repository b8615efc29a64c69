//! A large module, in which each custom kind has its own files of types, aliases and constants.

use serde_json::{Value, json};

use super::{Program, object};
use crate::support::{Space, crd};

const PACKAGE: &str = "go/kubernetes/example/v1";

/// `Apple` has the shortest name, so it declares the shapes that all kinds share.
const KINDS: [&str; 4] = ["Apple", "AppleTree", "Quince", "Zucchini"];

fn secret_ref() -> Value {
    object(json!({"keyName": {"type": "string"}, "mode": {"type": "string", "enum": ["read", "write"]}}))
}

/// A kind with 400 fields of its own, a shape that all kinds share, and these fields more.
fn kind(name: &str, more: Value) -> String {
    let mut properties: Value = (0..400).map(|index| (format!("of{name}{index}"), json!({"type": "string"}))).collect();
    properties["secretRef"] = secret_ref();
    properties.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    crd::with_spec("example.com", name, object(properties))
}

fn write_kinds(space: &Space) {
    KINDS.iter().for_each(|name| space.write(&format!("crds/{name}.json"), kind(name, json!({}))));
}

fn large() -> Space {
    let space = super::in_go(Space::empty());
    write_kinds(&space);
    space.build();
    space
}

fn in_package(files: &[&str]) -> Vec<String> {
    files.iter().map(|file| format!("{PACKAGE}/{file}")).collect()
}

#[test]
fn a_new_field_rewrites_the_types_of_its_own_kind_alone() {
    let space = large();
    space.write("crds/AppleTree.json", kind("AppleTree", json!({"colour": {"type": "string"}})));
    assert_eq!(space.build().written, in_package(&["appleTree.types.go"]));
    let explained = space.run(&["explain", &format!("sdk/{PACKAGE}/appleTree.types.go")]);
    assert!(!explained.says("crds/AppleTree.json changed").stdout.contains("Quince"));
    space.assert_equals_clean_build();
}

#[test]
fn a_new_use_of_a_shared_shape_leaves_the_kind_that_declares_it_alone() {
    let space = large();
    space.write("crds/Quince.json", kind("Quince", json!({"otherRef": secret_ref()})));
    assert_eq!(space.build().written, in_package(&["quince.aliases.go", "quince.constants.go", "quince.types.go"]));
    let aliases = space.read(&format!("sdk/{PACKAGE}/quince.aliases.go"));
    assert!(aliases.contains("\ntype QuinceSpecOtherRefArgs = AppleSpecSecretRefArgs\n"));
}

#[test]
fn a_watcher_prints_only_the_files_that_change() {
    let space = large();
    let watch = space.watch(&[]);
    watch.built();
    let save = |more: Value| {
        space.save("crds/Quince.json", kind("Quince", more));
        watch.built()["queries"]["render"].clone()
    };
    // The first edit loads the module.
    save(json!({"flavour": {"type": "string"}}));
    assert_eq!(save(json!({"texture": {"type": "string"}})), 1);
    assert_eq!(save(json!({"otherRef": secret_ref()})), 3);
    assert_eq!(save(json!({})), 3);
    space.assert_equals_clean_build();
}

#[test]
fn a_watcher_follows_what_one_kind_changes_in_the_files_of_another() {
    let space = large();
    let watch = space.watch(&[]);
    watch.built();
    let apple = || space.read(&format!("sdk/{PACKAGE}/apple.types.go"));
    let map = json!({"type": "object", "additionalProperties": secret_ref()});
    let edits = [
        (json!({"colour": {"type": "string"}}), "type AppleSpecSecretRefMap ", false),
        (json!({"secretsByName": map}), "type AppleSpecSecretRefMap ", true),
        // The shortest name of a shape is its own, so the shape moves.
        (json!({"r": secret_ref()}), "type AppleSpecSecretRefArgs ", false),
        (json!({"a,b": {"type": "string"}}), "type AppleSpecSecretRefArgs ", true),
    ];
    for (more, declaration, is_declared) in edits {
        space.save("crds/Quince.json", kind("Quince", more));
        watch.built();
        assert_eq!(apple().contains(declaration), is_declared, "{declaration}");
        space.assert_equals_clean_build();
    }
    assert!(space.read(&format!("sdk/{PACKAGE}/apple.go")).contains("untyped(&sent)"));

    for name in &KINDS[..3] {
        space.remove(&format!("crds/{name}.json"));
        watch.built();
        space.assert_equals_clean_build();
    }
    assert!(space.read(&format!("sdk/{PACKAGE}/pulumiTypes.go")).contains("type ZucchiniSpecArgs struct"));
}

#[test]
#[ignore = "needs scripts/test"]
fn a_program_uses_names_from_the_files_of_several_kinds() {
    let mut program = Program::new();
    write_kinds(&program.space);
    program.add("crds", &["crds"]);
    program.check();
    let files = KINDS.map(|name| format!("crds/{name}.json"));
    let files = files.iter().map(String::as_str);
    program.space.run(&["crd2pulumi", "--goPath", "mimic"].into_iter().chain(files).collect::<Vec<_>>()).succeeds();
    program.check_folder("mimic");
    program.run(include_str!("../../go/testdata/large/main.go"));
}
