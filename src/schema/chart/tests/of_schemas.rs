//! `values.schema.json`.

use serde_json::{Value, json};

use super::{read, try_read, with_schema};
use crate::diagnostic::Code;

fn closed(properties: Value) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties})
}

#[test]
fn keywords_of_each_draft_give_types() {
    let types = with_schema(json!({
        "$defs": {"a/b": {"type": "integer"}, "named": {"$anchor": "flag", "type": "boolean"}},
        "definitions": {"base": {"properties": {"a": {}}}},
        "properties": {
            "escaped": {"$ref": "#/$defs/a~1b"},
            "anchored": {"$ref": "#flag"},
            "several": {"type": ["string", "integer", "null"]},
            "choice": {"oneOf": [{"const": "a"}, {"enum": ["b"]}, {"type": "boolean"}]},
            "either": {"anyOf": [closed(json!({"a": {}})), closed(json!({"b": {}})), {"type": "string"}]},
            "both": {"type": "object", "allOf": [{"$ref": "#/definitions/base"}], "unevaluatedProperties": false},
            "list": {"type": "array", "items": {"type": "string"}},
            "tuple": {"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "integer"}},
            "map": {"type": "object", "additionalProperties": {"type": "number"}},
            "anything": true,
        },
        "if": {"required": ["list"]},
        "then": {"properties": {"conditional": {"type": "string"}, "several": {"const": "x"}}},
    }));
    types.assert(&[
        ("escaped", "integer"),
        ("anchored", "boolean"),
        ("several", "string|integer"),
        ("choice", r#"["a", "b"]|boolean"#),
        ("either", "string|{a b}"),
        ("both", "{a}"),
        ("list", "[string]"),
        ("tuple", "[any]"),
        ("map", "map of number"),
        ("anything", "any"),
        ("conditional", "any"),
    ]);
}

#[test]
fn references_lead_to_files_and_to_kubernetes_and_never_to_the_web() {
    let schema = json!({"properties": {
        "file": {"$ref": "./schemas/a.json#/$defs/port"},
        "pod": {"$ref": "https://example.com/_definitions.json#/definitions/io.k8s.api.core.v1.Probe"},
        "part": {"$ref": "https://example.com/x.json#/definitions/io.k8s.api.core.v1.PodSpec/properties/tolerations"},
        "single": {"$ref": "https://example.com/kubernetes-json-schema/v1.30.0/envvar-v1.json"},
        "unknown": {"$ref": "https://example.com/other.json"},
    }});
    let types = read(&[
        ("values.schema.json", &schema.to_string()),
        ("schemas/a.json", r#"{"$defs": {"port": {"$ref": "../b.json"}}}"#),
        ("b.json", r#"{"type": "integer"}"#),
    ]);
    types.assert(&[
        ("file", "integer"),
        ("pod", "Probe"),
        ("pod.httpGet.port", "string|integer"),
        ("part", "[Toleration]"),
        ("single", "EnvVar"),
        ("unknown", "any"),
    ]);
}

#[test]
fn defaults_and_templates_add_what_the_schema_leaves_out_and_not_what_it_refuses() {
    let schema = json!({"properties": {
        "partial": {"type": "object", "properties": {"a": {"type": "string"}}},
        "strict": closed(json!({"a": {}})),
    }});
    let types = read(&[
        ("values.schema.json", &schema.to_string()),
        ("values.yaml", "partial: {a: '', b: 1}\nstrict: {}"),
        ("templates/a.yaml", "{{ .Values.partial.c }} {{ .Values.strict.c }} {{ toYaml .Values.strict }}"),
    ]);
    types.assert(&[("partial", "{a b c}"), ("partial.a", "string"), ("partial.b", "integer"), ("strict", "{a}")]);
}

#[test]
fn a_schema_that_refers_to_itself_comes_to_an_end() {
    let route = closed(json!({"routes": {"type": "array", "items": {"$ref": "#/$defs/route"}}}));
    let types = with_schema(json!({
        "$defs": {"route": route, "loop": {"$ref": "#/$defs/loop"}},
        "properties": {"route": {"$ref": "#/$defs/route"}, "loop": {"$ref": "#/$defs/loop"}},
    }));
    types.assert(&[("route", "{routes}"), ("route.routes", "[map of any]"), ("loop", "any")]);
}

#[test]
fn a_definition_that_doubles_at_each_level_is_made_once() {
    let next = |level: usize| json!({"$ref": format!("#/$defs/{}", level + 1)});
    let level = |level| (format!("{level}"), closed(json!({"a": next(level), "b": next(level)})));
    let mut definitions: serde_json::Map<_, _> = (0..20).map(level).collect();
    definitions.insert("20".into(), json!({"type": "string"}));
    assert_eq!(with_schema(json!({"$defs": definitions, "$ref": "#/$defs/0"})).0.len(), 20);
}

#[test]
fn combinations_past_the_limit_are_refused() {
    let wide: serde_json::Map<_, _> = (0..3000).map(|index| (format!("k{index}"), json!({}))).collect();
    let combined = json!({"allOf": [{"$ref": "#/$defs/wide"}, {"properties": {"own": {}}}]});
    let keys: serde_json::Map<_, _> = (0..100).map(|index| (format!("k{index}"), combined.clone())).collect();
    let schema = json!({"$defs": {"wide": {"type": "object", "properties": wide}}, "properties": keys});
    assert_eq!(try_read(&[("values.schema.json", &schema.to_string())]).err().unwrap()[0].code, Code::Limit);
}
