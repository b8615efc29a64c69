//! Each rule, in both directions.

use serde_json::{Value, json};

use super::{diff, findings, object, open_api, reference, string, widget};
use crate::support::crd;

#[track_caller]
fn assert_both_ways(old: &[String], new: &[String], forth: &[&str], back: &[&str]) {
    assert_eq!(findings(diff(old, new, &["--json"])), forth);
    assert_eq!(findings(diff(new, old, &["--json"])), back, "on the way back");
}

#[track_caller]
fn assert_spec(old: Value, new: Value, forth: &[&str], back: &[&str]) {
    assert_both_ways(&[widget(old)], &[widget(new)], forth, back);
}

/// For two schemas of `spec.x`, with one finding each way.
#[track_caller]
fn assert_field(old: Value, new: Value, forth: &str, back: &str) {
    let [forth, back] = [forth, back].map(|finding| format!("{finding} Widget.spec.x"));
    assert_spec(object(json!({"x": old})), object(json!({"x": new})), &[&forth], &[&back]);
}

fn with(mut schema: Value, keyword: &str, value: Value) -> Value {
    schema[keyword] = value;
    schema
}

fn simple() -> Value {
    object(json!({"a": string()}))
}

fn with_root(root: Value) -> [String; 1] {
    [crd::with_versions("example.com", "Widget", &[("v1", root)])]
}

#[test]
fn a_kind_is_reported_without_its_patch_and_its_list() {
    let both = [widget(simple()), crd::with_spec("example.com", "Gadget", simple())];
    assert_both_ways(&both, &both[..1], &["breaking kind-removed Gadget"], &["compatible kind-added Gadget"]);
}

#[test]
fn a_removed_version_names_the_most_mature_one_left() {
    let versions = |names: &[&str]| {
        let versions: Vec<_> = names.iter().map(|&name| (name, object(json!({"spec": simple()})))).collect();
        [crd::with_versions("example.com", "Widget", &versions)]
    };
    let (old, new) = (versions(&["v1", "v2beta1", "v1alpha1"]), versions(&["v1", "v2beta1"]));
    assert_both_ways(&old, &new, &["breaking kind-removed Widget"], &["compatible kind-added Widget"]);
    diff(&old, &new, &[]).says("- example.com/v1alpha1 Widget: removed; use `example.com/v1`");

    // What the SDK leaves out of an alias still matters to a stack.
    assert_eq!(findings(diff(&old, &new, &["--json", "--include", "*/v1/*"])), ["warning alias-removed Widget"]);
    assert_eq!(findings(diff(&new, &old, &["--json", "--include", "*/v1/*"])), ["compatible alias-added Widget"]);
}

#[test]
fn fields_have_the_paths_that_users_write() {
    let deep = |fields| {
        let map = json!({"type": "object", "additionalProperties": object(fields)});
        object(json!({"ports": {"type": "array", "items": object(json!({"by.name": map}))}}))
    };
    let path = r#"Widget.spec.ports[]["by.name"].*.b"#;
    let (old, new) = (deep(json!({"a": string(), "b": simple()})), deep(json!({"a": string()})));
    assert_spec(old, new, &[&format!("breaking field-removed {path}")], &[&format!("compatible field-added {path}")]);
}

#[test]
fn a_required_input_breaks_and_so_does_an_output_that_may_be_missing() {
    let required = with(simple(), "required", json!(["a"]));
    let (forth, back) = ("breaking now-required Widget.spec.a", "breaking no-longer-guaranteed Widget.spec.a");
    assert_spec(simple(), required, &[forth], &[back]);

    let more = with(object(json!({"a": string(), "b": string()})), "required", json!(["b"]));
    let (forth, back) = ("breaking required-field-added Widget.spec.b", "breaking field-removed Widget.spec.b");
    assert_spec(simple(), more, &[forth], &[back]);
}

#[test]
fn the_outputs_of_a_resource_do_not_depend_on_what_it_requires() {
    let root = object(json!({"spec": simple(), "status": simple()}));
    let requiring = |name| with_root(with(root.clone(), "required", json!([name])));
    let (forth, back) = ("breaking now-required Widget.spec", "compatible no-longer-required Widget.spec");
    assert_both_ways(&with_root(root.clone()), &requiring("spec"), &[forth], &[back]);
    let (forth, back) = ("compatible field-added Widget.status", "breaking field-removed Widget.status");
    assert_both_ways(&with_root(root.clone()), &requiring("status"), &[forth], &[back]);
}

#[test]
fn a_stricter_status_breaks_nothing_unless_the_spec_shares_its_type() {
    let strict = with(object(json!({"a": with(string(), "maxLength", json!(3))})), "required", json!(["a"]));
    let in_status = |status| with_root(object(json!({"status": status})));
    assert_both_ways(
        &in_status(simple()),
        &in_status(strict.clone()),
        &["compatible now-required Widget.status.a", "compatible validation-tightened Widget.status.a"],
        &["breaking no-longer-guaranteed Widget.status.a", "compatible validation-loosened Widget.status.a"],
    );
    let in_both = |shape| with_root(object(json!({"status": shape, "spec": object(json!({"inner": shape}))})));
    assert_eq!(
        findings(diff(&in_both(simple()), &in_both(strict), &["--json"])),
        ["breaking now-required Widget.spec.inner.a", "warning validation-tightened Widget.spec.inner.a"]
    );
}

#[test]
fn enums_lose_and_gain_values() {
    for (kind, values) in [("string", json!(["a", "b"])), ("integer", json!([1, 2])), ("number", json!([0.5, 1.5]))] {
        let (old, new) = (json!({"type": kind, "enum": values}), json!({"type": kind, "enum": [values[0]]}));
        assert_field(old, new, "breaking value-removed", "compatible value-added");
    }
}

#[test]
fn types_change_narrow_and_widen() {
    let list = json!({"type": "array", "items": string()});
    let any = json!({"x-kubernetes-preserve-unknown-fields": true});
    for other in [json!({"type": "integer"}), json!({"x-kubernetes-int-or-string": true}), simple(), list, any] {
        assert_field(string(), other, "breaking type-changed", "breaking type-changed");
    }
    assert_field(string(), with(string(), "enum", json!(["a"])), "breaking type-narrowed", "compatible type-widened");
    let open = with(simple(), "x-kubernetes-preserve-unknown-fields", json!(true));
    assert_field(open, simple(), "breaking type-changed", "compatible type-widened");
}

#[test]
fn defaults_warn() {
    let defaulting = |value| with(string(), "default", json!(value));
    assert_field(string(), defaulting("a"), "warning default-changed", "warning default-changed");
    assert_field(defaulting("a"), defaulting("b"), "warning default-changed", "warning default-changed");
}

#[test]
fn tighter_validation_warns_and_looser_does_not() {
    let number = |limits: Value| with(limits, "type", json!("integer"));
    let list = |limits: Value| with(with(limits, "type", json!("array")), "items", string());
    for (loose, tight) in [
        (string(), with(string(), "pattern", json!("^a"))),
        (string(), with(string(), "format", json!("uri"))),
        (string(), with(string(), "x-kubernetes-validations", json!([{"rule": "self != 'a'"}]))),
        (with(string(), "maxLength", json!(10)), with(string(), "maxLength", json!(9))),
        (number(json!({"minimum": 9})), number(json!({"minimum": 10}))),
        (number(json!({"minimum": 1})), number(json!({"minimum": 1, "exclusiveMinimum": true}))),
        (number(json!({"maximum": 1})), number(json!({"maximum": 1, "exclusiveMaximum": true}))),
        (number(json!({"multipleOf": 2})), number(json!({"multipleOf": 4}))),
        (list(json!({})), list(json!({"minItems": 1}))),
        (list(json!({})), with(list(json!({})), "items", with(string(), "minLength", json!(1)))),
    ] {
        assert_field(loose, tight, "warning validation-tightened", "compatible validation-loosened");
    }
    let [one, other] = ["^a", "^b"].map(|pattern| with(string(), "pattern", json!(pattern)));
    assert_field(one, other, "warning validation-tightened", "warning validation-tightened");
}

#[test]
fn a_field_is_deprecated_by_its_flag_or_its_description() {
    let flagged = with(string(), "deprecated", json!(true));
    assert_field(string(), flagged, "warning deprecated", "compatible no-longer-deprecated");
    let saying = |text| object(json!({"x": with(string(), "description", json!(text))}));
    assert_spec(saying("A size."), saying("A size. Deprecated: use y."), &["warning deprecated Widget.spec.x"], &[]);
    assert_spec(saying("DEPRECATED."), saying("Deprecated: use y."), &[], &[]);
    assert_spec(saying("A size."), saying("Replaces the deprecated y."), &[], &[]);
}

#[test]
fn a_version_is_deprecated_and_then_no_longer_served() {
    let old = [widget(simple())];
    let new = [old[0].replace(r#""served": true"#, r#""served": false, "deprecated": true"#)];
    assert_both_ways(
        &old,
        &new,
        &["warning deprecated Widget", "warning no-longer-served Widget"],
        &["compatible no-longer-deprecated Widget", "compatible now-served Widget"],
    );
}

#[test]
fn descriptions_are_only_counted() {
    let saying = |text| [widget(object(json!({"x": with(simple(), "description", json!(text))})))];
    let event = diff(&saying("One."), &saying("Two."), &["--json"]).succeeds().event();
    assert_eq!(event["descriptions"], 1);
    diff(&saying("One."), &saying("One."), &[]).succeeds().says("no changes");
}

#[test]
fn a_new_field_that_takes_a_generated_name_breaks() {
    let other = object(json!({"b": string()}));
    let assert_renames = |old: Value, (name, schema): (&str, Value), message: &str| {
        let new = with(old.clone(), name, schema);
        let run = diff(&[widget(object(old))], &[widget(object(new))], &["--json"]).says(message);
        assert_eq!(findings(run).iter().filter(|each| each.starts_with("breaking name-changed")).count(), 1);
    };
    assert_renames(json!({"proxyUrl": string()}), ("proxy_url", string()), "in Python, `proxy_url` is now");
    let nested = json!({"tls": object(json!({"key": simple()}))});
    let message = "the type `WidgetSpecTlsKey` is now `WidgetSpecTls_Key`";
    assert_renames(nested.clone(), ("tlsKey", other.clone()), message);
    // The shape keeps its own name here, and loses only an alias.
    assert_renames(with(nested, "c", simple()), ("tlsKey", other.clone()), message);
    assert_renames(json!({"a": string()}), ("patch", other), "the type `WidgetSpecPatch` is now `WidgetSpec_Patch`");
}

#[test]
fn a_name_of_one_language_matters_only_if_that_is_generated() {
    let map = json!({"type": "object", "additionalProperties": object(json!({"b": string()}))});
    for (old, (name, schema), message) in [
        (
            json!({"logOutput": simple()}),
            ("log", simple()),
            "in Go, `WidgetSpecLogOutput` is now `WidgetSpecLogOutputType`",
        ),
        (json!({"config": map}), ("configMap", simple()), "in Go, `WidgetSpecConfigMap` is now `WidgetSpecConfig_Map`"),
        (json!({"a-b": string()}), ("aB", string()), "in Go, `AB` is now `AB_2`"),
    ] {
        let [old, new] = [old.clone(), with(old, name, schema)].map(|fields| [widget(object(fields))]);
        diff(&old, &new, &["--lang", "go"]).exits(1).says(message);
        diff(&old, &new, &["--lang", "nodejs"]).succeeds();
    }
}

#[test]
fn a_shape_that_takes_another_of_its_names_is_not_renamed() {
    let (old, new) = (object(json!({"longName": simple()})), object(json!({"longName": simple(), "b": simple()})));
    assert_spec(old, new, &["compatible field-added Widget.spec.b"], &["breaking field-removed Widget.spec.b"]);
}

#[test]
fn a_renamed_definition_is_reported_without_its_twin() {
    let spec = |name| [open_api(&[("Widget", name)], json!({name: simple()}))];
    let renamed = ["breaking name-changed Widget.spec"];
    assert_both_ways(&spec("com.example.widget.v1.Old"), &spec("com.example.widget.v1.New"), &renamed, &renamed);
}

#[test]
fn a_module_that_moves_is_reported_once_for_each_kind() {
    let (old, rival) = (widget(simple()), crd::with_spec("example.org", "Widget", simple()));
    let found = findings(diff(std::slice::from_ref(&old), &[old.clone(), rival], &["--json"]));
    assert_eq!(found, ["breaking name-changed Widget", "compatible kind-added Widget"]);
}

#[test]
fn recursive_and_heavily_shared_types_end() {
    // Each level holds the next twice and the first once, so 2^60 paths lead to the last.
    let spec = |last: Value| {
        let name = |level| format!("com.example.widget.v1.Level{level}");
        let level = |level| {
            let (next, first) = (reference(&name(level + 1)), reference(&name(0)));
            (name(level), object(json!({"left": next, "right": next, "top": first})))
        };
        [open_api(&[("Widget", &name(0))], (0..60).map(level).chain([(name(60), last)]).collect())]
    };
    let run = diff(&spec(object(json!({"a": string(), "b": string()}))), &spec(simple()), &["--json"]);
    assert_eq!(super::changes(&run)[0]["more_places"], true);
    assert_eq!(findings(run), [format!("breaking field-removed Widget.spec{}.b", ".left".repeat(60))]);
}
