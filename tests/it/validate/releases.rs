//! The values of a `helm.v3.Release`.

use serde_json::{Value, json};

use super::previews::{UNKNOWN, preview};
use super::{findings, summary, validate};
use crate::support::corpus::corpus;
use crate::support::tools::tool;
use crate::support::{Run, Space, awkward, tree};

fn release(chart: &str, line: usize, values: &Value) -> Value {
    json!({
        "urn": format!("urn:pulumi:dev::shop::kubernetes:helm.sh/v3:Release::r{line}"),
        "custom": true,
        "type": "kubernetes:helm.sh/v3:Release",
        "inputs": {"chart": chart, "values": values},
        "stackTrace": [{"sourcePosition": format!("project:///__main__.py#{line}")}],
    })
}

fn project() -> Space {
    let space = Space::empty();
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "additionalProperties": false,
        "required": ["replicas"],
        "properties": {"replicas": {"$ref": "#/$defs/count"}, "tls": {"type": "boolean"}, "host": {"type": ["string", "null"]}, "cache": {}},
        "patternProperties": {"^x-": {"const": 1}},
        "if": {"properties": {"tls": {"const": true}}},
        "then": {"properties": {"host": {"type": "string"}}},
        "$defs": {"count": {"type": "integer", "minimum": 1}},
    });
    space.write(
        "chart/Chart.yaml",
        "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: cache, condition: cache.enabled}]",
    );
    space.write("chart/values.yaml", "replicas: 1\ntls: false\nhost:\n");
    space.write("chart/values.schema.json", schema.to_string());
    space.write("chart/charts/cache/Chart.yaml", "apiVersion: v2\nname: cache\nversion: 1.0.0");
    space.write("chart/charts/cache/values.yaml", "enabled: false");
    space.write("chart/charts/cache/values.schema.json", r#"{"required": ["size"]}"#);
    space.write("k8sgen.toml", "[[package]]\ncharts = ['helm:./chart']\n");
    space
}

#[test]
fn values_are_checked_with_the_defaults_against_the_schemas_of_the_chart_and_its_subcharts() {
    let cases = [
        json!({}),
        json!({"replicas": 0, "replica": 1}),
        json!({"replicas": null}),
        json!({"tls": true, "x-a": 2}),
        json!({"cache": {"enabled": true}}),
        json!({"tls": UNKNOWN, "replicas": "[secret]", "cache": {"enabled": UNKNOWN}}),
    ];
    let releases: Vec<Value> = cases.iter().zip(1..).map(|(values, line)| release("./chart", line, values)).collect();
    let run = validate(&project(), preview(&releases)).exits(1).says("did you mean `replicas`?");
    let mut found = findings(&run);
    found.sort();
    let expected = [
        "2 values.replica unknown-field",
        "2 values.replicas minimum",
        "3 values.replicas required",
        "4 values.host type",
        "4 values.x-a enum",
        "5 values.cache.size required",
    ];
    assert_eq!(found, expected);
    assert_eq!(summary(&run)["unchecked"]["unknown_value"], 4);
}

#[test]
fn a_release_of_another_chart_is_counted() {
    let run = validate(&project(), preview(&[release("team/chart", 1, &json!({"replicas": 0}))])).succeeds();
    assert_eq!(summary(&run.says("its chart is not configured"))["unchecked"]["no_schema"], 1);
}

#[test]
fn an_upgrade_of_a_chart_names_the_releases_that_it_touches() {
    let space = project();
    space.copy("chart", "old");
    for file in ["values.yaml", "values.schema.json"] {
        space.edit(&format!("chart/{file}"), |text| text.replace("tls", "https"));
    }
    space.write(
        "app.json",
        preview(&[release("./chart", 1, &json!({})), release("./chart", 2, &json!({"tls": false}))]),
    );
    let run =
        space.run(&["diff", "--chart", "helm:./old", "--chart", "helm:./chart", "--used-by", "app.json"]).exits(1);
    run.says("Values tls: removed\n    __main__.py:2: Release `r2` (at values.tls)\n\n");
}

/// The pointer of each value in the first levels of a chart's defaults.
fn pointers(values: &Value, pointer: &str, all: &mut Vec<String>) {
    for (key, value) in values.as_object().into_iter().flatten().filter(|(key, _)| !key.contains(['/', '~'])) {
        all.push(format!("{pointer}/{key}"));
        pointers(value, &format!("{pointer}/{key}"), all);
    }
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn edits_of_real_values_get_the_verdict_of_helm() {
    let (corpus, mut random) = (corpus(), super::mutation::Random(awkward::seed()));
    let count = if std::env::var_os("K8SGEN_ALL").is_some() { 100 } else { 12 };
    let mut refused = 0;
    for name in ["cert-manager", "external-dns", "opentelemetry-collector", "postgresql", "prometheus", "traefik"] {
        let (space, files) = (Space::empty(), tree(corpus.path(&format!("charts/{name}")).as_ref()));
        ["values.yaml", "values.schema.json"]
            .iter()
            .for_each(|file| space.write(&format!("chart/{file}"), &files[*file]));
        space.write("chart/Chart.yaml", "apiVersion: v2\nname: real\nversion: 1.0.0");
        space.write("chart/templates/values.yaml", "{{ toJson .Values }}");
        space.write("k8sgen.toml", "[[package]]\ncharts = ['helm:./chart']\n");
        let helm = |args: &[&str]| {
            Run::from(
                space.program(tool("kubernetes/bin/helm")).args(["template", "chart"]).args(args).output().unwrap(),
            )
        };
        let defaults = helm(&["--skip-schema-validation"]).succeeds().stdout;
        let mut places = Vec::new();
        pointers(&defaults.lines().last().unwrap().parse().unwrap(), "", &mut places);

        // One chart requires values that have no default.
        let base = if name.starts_with("open") { json!({"mode": "deployment"}) } else { json!({}) };
        let mut edit = |_| {
            let mut values = base.clone();
            let place = random.pick(&places).split('/').skip(1).fold(&mut values, |values, key| &mut values[key]);
            *place = random.pick(&[json!(null), json!("a"), json!(1), json!(true), json!([]), json!({"a": 1})]).clone();
            values
        };
        let cases: Vec<Value> = (0..count).map(&mut edit).collect();
        let releases: Vec<Value> =
            cases.iter().enumerate().map(|(line, values)| release("chart", line, values)).collect();
        let found = findings(&validate(&space, preview(&releases)));
        for (line, values) in cases.iter().enumerate() {
            space.write("values.json", values.to_string());
            let theirs = helm(&["--values", "values.json"]).stderr;
            let ours: Vec<_> = found.iter().filter(|finding| finding.starts_with(&format!("{line} "))).collect();
            assert_eq!(!ours.is_empty(), theirs.contains("don't meet"), "{name} with {values}: {ours:?}, {theirs}");
            refused += usize::from(!ours.is_empty());
        }
    }
    println!("Helm refuses {refused} of {} edits", 6 * count);
    assert!((count..5 * count).contains(&refused));
}
