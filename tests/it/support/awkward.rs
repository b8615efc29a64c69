//! Random CRDs with awkward names and text, each with a value that fits its schema.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Map, Value, json};

use super::crd;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "name", "config", "configMap", "configArray", "configPtr", "configOutput", "configInput", "configArgs", "configPatch",
    "patch", "args", "arg", "init", "list", "proxyURL", "proxyUrl", "proxy_url", "proxy-url", "ProxyUrl", "-XX", "error-retry",
    "a.b", "a/b", "3d", "$ref", "_ref", "*", "-", "größe", "名前", "with space", "quo\"te", "back\\slash", "new\nline", "*/",
    "from", "from_", "class", "lambda", "None", "import", "func", "type", "default", "delete", "constructor", "toString",
    "self", "keys", "items", "values", "get", "property", "pulumi", "outputs", "id", "urn", "opts", "resourceName",
    "int", "str", "bool", "locals", "builtins", "overload", "unknown", "$field", "_assign", "elementType", "apply",
    "on", "no", "null", "../../escape",
];

#[rustfmt::skip]
const KINDS: &[&str] = &[
    "Widget", "WidgetList", "WidgetPatch", "WidgetSpec", "WidgetArgs", "WidgetInit", "WidgetOutput", "WidgetMap", "WIDGET",
    "Provider", "Sequence", "Mapping", "Input", "Output", "Outputs", "Index", "Any", "None", "Object", "Record", "Promise",
    "Con", "my-kind",
];

#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "example.com", "lambda.example.com", "3scale.example.com", "meta.example.com", "provider.example.com",
    "types.example.com", "internal.example.com", "cert-manager.example.com", "default.example.com", "go.example.com",
];

const VERSIONS: &[&str] = &["v1", "v1beta1", "v1-10-0"];

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "plain", " ", "\"", "\"\"\"", "'''", "\\", "\\N", "\\u12", "*/", "/*", "`", "${process.exit(1)}", "\n", "\r\n", "\r", "\t", "\0",
    "\u{2028}", "\u{202e}", "\u{feff}", "é", "🙂", "=", "{0}", "%s", "# ", "//go:build ignore", "\");import os;os._exit(1)#",
];

#[derive(Clone, Debug)]
pub struct Sample {
    pub group: String,
    pub version: String,
    pub kind: String,
    /// The root schema.
    pub schema: Value,
    /// The fields of an object that fits it, without `apiVersion`, `kind` and `metadata`.
    pub fields: Value,
}

impl Sample {
    pub fn crd(&self) -> String {
        crd::with_versions(&self.group, &self.kind, &[(&self.version, self.schema.clone())])
    }

    pub fn manifest(&self) -> Value {
        let mut manifest = self.fields.clone();
        manifest["apiVersion"] = format!("{}/{}", self.group, self.version).into();
        manifest["kind"] = self.kind.clone().into();
        manifest["metadata"] = json!({"name": "sample"});
        manifest
    }
}

/// `K8SGEN_SEED` tries another.
pub fn seed() -> u64 {
    std::env::var("K8SGEN_SEED").map_or(1, |seed| seed.parse().unwrap())
}

pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(seed()), failure_persistence: None, ..Config::default() })
}

/// Up to `count` samples that can be built as one package: no two have the same group and kind.
pub fn samples(count: usize) -> Vec<Sample> {
    let mut samples = vec(sample(), count).new_tree(&mut runner(1)).unwrap().current();
    samples.sort_by_key(|sample| (sample.group.clone(), sample.kind.clone()));
    samples.dedup_by_key(|sample| (sample.group.clone(), sample.kind.clone()));
    samples
}

pub fn sample() -> impl Strategy<Value = Sample> {
    let root = (object(typed_value().boxed()), btree_map(select(NAMES), (typed_value(), any::<bool>()), 0..3));
    (select(GROUPS), select(VERSIONS), select(KINDS), root).prop_map(|(group, version, kind, (spec, mut others))| {
        others.insert("spec", (spec, false));
        let (schema, fields) = object_of(others);
        Sample { group: group.into(), version: version.into(), kind: kind.into(), schema, fields }
    })
}

fn text() -> impl Strategy<Value = String> {
    vec(select(FRAGMENTS), 0..5).prop_map(|fragments| fragments.concat())
}

/// A schema, and a value of it.
type Typed = (Value, Value);

fn typed_value() -> impl Strategy<Value = Typed> {
    let leaf = prop_oneof![
        (text(), text()).prop_map(|(default, value)| (json!({"type": "string", "default": default}), json!(value))),
        (text(), text()).prop_map(|(pattern, value)| (json!({"type": "string", "pattern": pattern}), json!(value))),
        vec(text(), 1..4).prop_map(|values| (json!({"type": "string", "enum": values}), json!(values[0]))),
        (-5..5).prop_map(|number| (json!({"type": "integer", "enum": [number, 7]}), json!(number))),
        Just((json!({"type": "integer"}), json!(3))),
        Just((json!({"type": "number"}), json!(1.5))),
        Just((json!({"type": "boolean"}), json!(false))),
        Just((json!({"x-kubernetes-int-or-string": true}), json!("50%"))),
        Just((json!({"x-kubernetes-preserve-unknown-fields": true}), json!([{"keep_me": 1, "andMe": 2}]))),
        Just((json!({"type": "object"}), json!({"keep_me": 1, "andMe": 2}))),
    ];
    let tree = leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|(item, value)| (json!({"type": "array", "items": item}), json!([value]))),
            1 => inner.clone().prop_map(|(item, value)| {
                (json!({"type": "object", "additionalProperties": item}), json!({"someKey": value, "other_key": value}))
            }),
            3 => object(inner.clone()),
            1 => object(inner).prop_map(|(mut schema, mut value)| {
                schema["x-kubernetes-preserve-unknown-fields"] = true.into();
                value["notListed"] = json!({"keep_me": true});
                (schema, value)
            }),
        ]
    });
    (tree, text()).prop_map(|((mut schema, value), description)| {
        schema["description"] = description.into();
        (schema, value)
    })
}

fn object(field: BoxedStrategy<Typed>) -> impl Strategy<Value = Typed> {
    btree_map(select(NAMES), (field, any::<bool>()), 1..7).prop_map(object_of)
}

fn object_of(fields: std::collections::BTreeMap<&str, (Typed, bool)>) -> Typed {
    let (mut properties, mut value, mut required) = (Map::new(), Map::new(), Vec::new());
    for (name, ((schema, fitting), is_required)) in fields {
        properties.insert(name.into(), schema);
        value.insert(name.into(), fitting);
        required.extend(is_required.then_some(name));
    }
    (json!({"type": "object", "properties": properties, "required": required}), value.into())
}
