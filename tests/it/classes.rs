//! What an edit redoes in Java and C#, which print each class by itself.

use serde_json::{Value, json};

use crate::support::{Space, crd};

fn space() -> Space {
    Space::empty().with_args(&["crds", "--lang", "java,dotnet"])
}

fn queries(event: &Value) -> [u64; 3] {
    ["parse", "lower", "render"].map(|stage| event["queries"][stage].as_u64().unwrap())
}

#[test]
fn a_new_field_prints_its_module_and_under_watch_only_its_classes() {
    let space = space();
    let widget = |fields| crd::with_fields("widgets.example.com", "Widget", fields);
    space.write("crds/widget.json", widget(&["a"]));
    space.write("crds/knob.json", crd::with_fields("widgets.example.com", "Knob", &["a"]));
    space.write("crds/gadget.json", crd::with_fields("gadgets.example.com", "Gadget", &["a"]));
    space.build();

    // A kind has three resources of three files each, and three objects of four files each.
    space.write("crds/widget.json", widget(&["a", "b"]));
    assert_eq!(space.build().queries(), [1, 4, 2 * 21]);

    let watch = space.watch(&[]);
    watch.built();
    space.save("crds/widget.json", widget(&["a", "b", "c"]));
    assert_eq!(queries(&watch.built()), [1, 1, 2 * 21]);
    // `WidgetSpec` and `WidgetSpecPatch`, each as an input and an output, in two languages.
    space.save("crds/widget.json", widget(&["a", "b", "c", "d"]));
    assert_eq!(queries(&watch.built()), [1, 1, 8]);
    space.assert_equals_clean_build();
}

/// A spec whose kind holds `LinkUrl` of another module, beside an object that has this one field.
fn spec_with_a_neighbour(field: &str) -> String {
    let reference = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let object = |properties: Value| json!({"type": "object", "properties": properties});
    let metadata = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
    let kind = |group: &str, kind: &str, field: &str, ty: Value| {
        let mut schema = object(json!({"metadata": reference(metadata), field: ty}));
        schema["x-kubernetes-group-version-kind"] = json!([{"group": group, "version": "v1", "kind": kind}]);
        schema
    };
    let text = object(json!({"text": {"type": "string"}}));
    let definitions = json!({
        metadata: object(json!({"name": {"type": "string"}})),
        "com.example.links.v1.LinkUrl": text,
        "com.example.links.v1.Link": kind("links.example.com", "Link", field, text),
        "com.example.pages.v1.Page": kind("pages.example.com", "Page", "url", reference("com.example.links.v1.LinkUrl")),
    });
    json!({"swagger": "2.0", "definitions": definitions}).to_string()
}

#[test]
fn a_class_that_gets_a_number_gets_it_in_the_modules_that_use_it() {
    let space = space();
    let is_numbered = || space.read("sdk/dotnet/Pages/V1/Page.cs").contains("Links.V1.Outputs.LinkUrl__2");
    let cases = [("other", false), ("URL", true), ("other", false)];
    for (field, expected) in cases {
        space.write("crds/spec.json", spec_with_a_neighbour(field));
        space.build();
        assert_eq!(is_numbered(), expected);
        space.assert_equals_clean_build();
    }
    let watch = space.watch(&[]);
    watch.built();
    for (field, expected) in &cases[1..] {
        space.save("crds/spec.json", spec_with_a_neighbour(field));
        watch.built();
        assert_eq!(is_numbered(), *expected);
        space.assert_equals_clean_build();
    }
}

#[test]
fn a_warning_about_an_omitted_field_lasts_as_long_as_the_field() {
    let space = space();
    let write = |kind: &str, field: &str| {
        let schema = json!({"type": "object", "properties": {field: {"type": "string"}}});
        let group = format!("{}.example.com", kind.to_lowercase());
        space.write(&format!("crds/{kind}.json"), crd::with_versions(&group, kind, &[("v1", schema)]));
    };
    let diagnostics = |extra: &[&str]| space.try_build(extra).succeeds().event()["diagnostics"].clone();
    write("Knob", "a");
    for (kind, field, owners) in [
        ("Widget", "id", Some("`id` of widget/v1/Widget,")),
        ("Knob", "b", Some("`id` of widget/v1/Widget,")),
        ("Knob", "b", Some("`id` of widget/v1/Widget,")),
        ("Knob", "id", Some("`id` of knob/v1/Knob,")),
        ("Widget", "a", Some("`id` of knob/v1/Knob,")),
        ("Knob", "a", None),
    ] {
        write(kind, field);
        let found = diagnostics(&["--json"]);
        assert_eq!(found.as_array().map(Vec::len), owners.map(|_| 2), "one for each language");
        assert!(owners.is_none_or(|owners| found[0]["message"].as_str().unwrap().contains(owners)), "{found}");
        assert_eq!(found, diagnostics(&["--json", "--no-cache", "--out", "other"]));
    }
}
