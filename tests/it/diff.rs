//! `k8sgen diff`, and the short form of it that `watch` prints.

mod base;
mod properties;
mod report;
mod rules;

use serde_json::{Value, json};

use crate::support::{Run, Space, crd};

fn string() -> Value {
    json!({"type": "string"})
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn widget(spec: Value) -> String {
    crd::with_spec("example.com", "Widget", spec)
}

/// An OpenAPI spec with these kinds, each with the definition of its `spec`, and these other definitions.
fn open_api(kinds: &[(&str, &str)], definitions: Value) -> String {
    let mut all = definitions;
    for (kind, spec) in kinds {
        let metadata = reference("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta");
        let mut root =
            object(json!({"apiVersion": string(), "kind": string(), "metadata": metadata, "spec": reference(spec)}));
        let label = kind.to_lowercase();
        root["x-kubernetes-group-version-kind"] =
            json!([{"group": format!("{label}.example.com"), "version": "v1", "kind": kind}]);
        all[format!("com.example.{label}.v1.{kind}")] = root;
    }
    json!({"swagger": "2.0", "definitions": all}).to_string()
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

/// Runs `diff` on two sets of documents.
fn diff(old: &[String], new: &[String], extra: &[&str]) -> Run {
    let space = Space::empty();
    for (side, documents) in [("old", old), ("new", new)] {
        documents.iter().enumerate().for_each(|(index, text)| space.write(&format!("{side}/{index}.json"), text));
    }
    space.run(&[&["diff", "old", "new"], extra].concat())
}

fn changes(run: &Run) -> Vec<Value> {
    run.events().into_iter().filter(|event| event["event"] == "change").collect()
}

/// Each change as `severity rule Kind.path`, once the exit code is seen to agree with them.
#[track_caller]
fn findings(run: Run) -> Vec<String> {
    let changes = changes(&run);
    run.exits(changes.iter().any(|change| change["severity"] == "breaking").into());
    let show = |change: &Value| {
        let place = &change["places"][0];
        let [severity, rule, kind, path] = [&change["severity"], &change["rule"], &place["kind"], &place["path"]]
            .map(|text| text.as_str().unwrap_or(""));
        format!("{severity} {rule} {kind}.{path}").trim_end_matches(['.', ' ']).to_owned()
    };
    changes.iter().map(show).collect()
}
