//! Files as people have them give the same SDK as clean ones.

#[cfg(unix)]
mod folders;
mod repositories;

use std::io::Write;

use serde_json::{Value, json};

use crate::support::corpus::corpus;
use crate::support::crd::BROKEN;
use crate::support::{Space, Tree, assert_same_tree, crd, repository};

fn widget() -> String {
    std::fs::read_to_string(repository().join("schemas/widget.yaml")).unwrap()
}

fn sdk_of(name: &str, content: impl AsRef<[u8]>) -> Tree {
    let space = Space::empty();
    space.write(&format!("crds/{name}"), content);
    space.clean_build()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = widget().replace(
        "description: How the Widget should run.",
        "description: |\n                Größe,\n                on two lines.",
    );
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let expected = sdk_of("a.yaml", &text);
    for (name, bytes) in [
        ("a.yaml", windows.clone().into_bytes()),
        ("A.YML", utf16(u16::to_le_bytes)),
        ("a.yml", utf16(u16::to_be_bytes)),
        ("a.yaml", text.replace('\n', "\r").into_bytes()),
        ("a.yaml.gz", gzip(text.as_bytes())),
        ("deep/er/a.yaml.gz", gzip(&utf16(u16::to_le_bytes))),
        ("a.yaml", text.trim_end().into()),
        ("joined.yaml", format!("kind: Namespace\n---\n{windows}").into_bytes()),
    ] {
        assert_same_tree(&sdk_of(name, bytes), &expected);
    }
}

#[test]
fn other_objects_and_empty_documents_are_passed_over() {
    let others = "---\n---\n# Nothing.\n---\napiVersion: v1\nkind: Namespace\n---\njust text\n---\n[1, 2]\n";
    let kustomize_patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  conversion: {strategy: Webhook}\n";
    let bundle = format!("{others}---\n{}...\n---\n{kustomize_patch}{others}", widget());
    assert_same_tree(&sdk_of("install.yaml", bundle), &sdk_of("a.yaml", widget()));
}

#[test]
fn lists_and_streams_hold_crds_too() {
    let [left, right]: [Value; 2] =
        ["Left", "Right"].map(|kind| crd::with_fields("example.com", kind, &["a"]).parse().unwrap());
    let expected = sdk_of("a.yaml", format!("---\n{left}\n---\n{right}\n"));
    let bare = [&left, &right].map(|crd| json!({"spec": crd["spec"]}));
    for text in [
        json!({"apiVersion": "v1", "kind": "List", "items": [left, right]}).to_string(),
        json!({"kind": "CustomResourceDefinitionList", "items": bare}).to_string(),
        json!([left, right]).to_string(),
        format!("{left}\n{right}\n"),
        format!("{left}\n---\n{right}\n"),
    ] {
        assert_same_tree(&sdk_of("a.json", text), &expected);
    }
}

#[test]
fn backups_hidden_folders_and_our_own_output_are_no_inputs() {
    let space = Space::with(&["widget.yaml"]).with_args(&["."]);
    let expected = space.clean_build();
    for path in [
        "crds/widget.yaml~",
        "crds/widget.yaml.bak",
        "crds/.widget.yaml.swp",
        "crds/#widget.yaml#",
        "crds/.#widget.yaml",
        ".git/a.yaml",
        "node_modules/a.json",
    ] {
        space.write(path, BROKEN);
    }
    space.build();
    space.write("sdk/mine.yaml", BROKEN);
    space.build();
    space.remove("sdk/mine.yaml");
    assert_same_tree(&space.tree("sdk"), &expected);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let space = Space::empty();
    space.write("elsewhere/widget.yaml", widget());
    std::os::unix::fs::symlink("../elsewhere", space.path("crds/link")).unwrap();
    std::os::unix::fs::symlink("../crds", space.path("elsewhere/back")).unwrap();
    assert_eq!(space.build().queries()[0], 1);
}

fn definitions(prefix: &str, reference: impl Fn(String) -> Value, name: Value) -> Value {
    let reference = |name: &str| reference(format!("{prefix}io.k8s.{name}"));
    json!({
        "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": {"type": "object", "properties": {"name": {"type": "string"}}},
        "io.k8s.apimachinery.pkg.util.intstr.IntOrString": {"type": "string", "format": "int-or-string"},
        "io.k8s.api.apps.v1.Unreached": {"type": "object", "properties": {"a": {"type": "string"}}},
        "io.k8s.api.apps.v1.Thing": {
            "type": "object",
            "required": ["name"],
            "properties": {
                "metadata": reference("apimachinery.pkg.apis.meta.v1.ObjectMeta"),
                "port": reference("apimachinery.pkg.util.intstr.IntOrString"),
                "name": name,
            },
            "x-kubernetes-group-version-kind": [{"group": "apps", "version": "v1", "kind": "Thing"}],
        },
    })
}

fn v2() -> Value {
    json!({"swagger": "2.0", "definitions": definitions("#/definitions/", |to| json!({"$ref": to}), json!({"type": "string"}))})
}

#[test]
fn openapi_v3_gives_the_same_sdk_as_v2() {
    let wrapped = |to| json!({"allOf": [{"$ref": to}], "default": {}});
    let schemas = definitions("#/components/schemas/", wrapped, json!({"type": "string", "default": ""}));
    let sdk = sdk_of("a.json", json!({"openapi": "3.0.0", "components": {"schemas": schemas}}).to_string());
    assert_same_tree(&sdk, &sdk_of("a.json", v2().to_string()));
    assert!(!String::from_utf8_lossy(&sdk["python/pulumi_kubernetes/apps/v1/_inputs.py"]).contains("Unreached"));
}

#[test]
fn specs_are_merged_and_the_later_one_wins() {
    let space = Space::empty().with_args(&["old.json", "new.json"]);
    space.write("old.json", v2().to_string());
    let properties = json!({"port": {"type": "boolean"}, "added": {"type": "number"}});
    let thing = json!({"required": [], "properties": properties});
    space.write("new.json", json!({"swagger": "2.0", "definitions": {"io.k8s.api.apps.v1.Thing": thing}}).to_string());
    space.build();
    let thing = space.read("sdk/python/pulumi_kubernetes/apps/v1/Thing.py");
    for parameter in ["added: Input[float | None]", "name: Input[str | None]", "port: Input[bool | None]"] {
        assert!(thing.contains(parameter), "no {parameter} in {thing}");
    }
}

#[test]
fn references_may_run_in_circles_and_in_long_chains() {
    let mut spec = v2();
    let reference = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let definitions = &mut spec["definitions"];
    definitions["Loop"] = json!({"oneOf": [reference("Loop"), {"type": "array", "items": reference("Loop")}]});
    for link in 0..5000 {
        definitions[format!("Link{link}")] =
            json!({"properties": {"next": reference(&format!("Link{}", (link + 1) % 5000))}});
    }
    definitions["io.k8s.api.apps.v1.Thing"]["properties"]["chain"] = reference("Link0");
    definitions["io.k8s.api.apps.v1.Thing"]["properties"]["circle"] = reference("Loop");
    let sdk = sdk_of("a.json", spec.to_string());
    assert!(
        String::from_utf8_lossy(&sdk["python/pulumi_kubernetes/apps/v1/_types/ThingPatch_outputs.py"])
            .contains("class Link4999Patch(")
    );
}

#[test]
fn thousands_of_colliding_names_all_get_one() {
    let object = |index: u32| json!({"type": "object", "properties": {format!("field{index}"): {"type": "string"}}});
    let punctuation = |index: u32| format!("{index:012b}").replace('0', "-").replace('1', ".");
    let properties: Value = (0..4096).map(|index| (format!("a{}", punctuation(index)), object(index))).collect();
    let sdk = sdk_of("a.json", crd::with_spec("example.com", "Thing", json!({"properties": properties})));
    let outputs = String::from_utf8_lossy(&sdk["python/pulumi_crds/example/v1/_types/Thing_outputs.py"]).into_owned();
    assert!(outputs.contains("class ThingSpec_A_4095(") && outputs.contains("def a_____________4096(self)"));
}

#[test]
fn custom_kinds_of_a_spec_keep_their_resources_and_their_unknown_fields() {
    let reference = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let kind = |kind: &str, properties: Value| {
        let gvk = json!([{"group": "example.com", "version": "v1", "kind": kind}]);
        json!({"type": "object", "properties": properties, "x-kubernetes-group-version-kind": gvk})
    };
    let fields = json!({
        "metadata": reference("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta_v2"),
        "open": reference("Open"),
        "both": {"allOf": [reference("Open"), reference("Bare")]},
        "some": {"additionalProperties": {"type": "string"}, "anyOf": [{"properties": {"a": {"type": "string"}}}]},
        "any": {"x-kubernetes-preserve-unknown-fields": true, "items": {"type": "string"}},
    });
    let definitions = json!({
        "Copy": kind("Copy", fields),
        "Bare": kind("Bare", json!({})),
        "Inline": kind("Inline", json!({"metadata": {"type": "object"}})),
        "Open": {"properties": {"a": {"type": "string"}}, "x-kubernetes-preserve-unknown-fields": true},
    });
    let sdk = sdk_of("a.json", json!({"swagger": "2.0", "definitions": definitions}).to_string());
    let [copy, ..] = ["Copy", "Bare", "Inline"].map(|kind| &sdk[&format!("python/pulumi_crds/example/v1/{kind}.py")]);
    let copy = String::from_utf8_lossy(copy);
    assert!(copy.contains("def any(self) -> Output[Any]"), "{copy}");
    for field in ["open", "both", "some"] {
        assert!(copy.contains(&format!("def {field}(self) -> Output[Mapping[str, Any]]")), "{field} in {copy}");
    }
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn the_corpus_reads_alike_on_the_quick_path_and_in_the_full_yaml_parser() {
    let corpus = corpus();
    for set in corpus.names("crds") {
        let space = Space::empty();
        space.copy(&corpus.path(&format!("crds/{set}")), "crds");
        let quick = space.clean_build();
        for path in space.tree("crds").into_keys() {
            // The quick path leaves a document with an anchor to the full parser.
            space.edit(&format!("crds/{path}"), |text| text.replace("\nkind: ", "\nkind: &full "));
        }
        assert_same_tree(&space.clean_build(), &quick);
    }
}
