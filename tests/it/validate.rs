//! `k8sgen validate`.

mod mutation;
mod previews;
mod releases;
mod server;
mod used_by;

use serde_json::{Value, json};

use crate::support::{Run, Space, crd, repository};

const WIDGET: &str = "\
apiVersion: example.com/v1
kind: Widget
metadata:
  name: lamp
spec:
  replicas: 1
  colour: red
";

fn widget_spec() -> Value {
    json!({
        "type": "object",
        "required": ["replicas", "mode"],
        "properties": {
            "replicas": {"type": "integer", "minimum": 1},
            "most": {"type": "integer"},
            "mode": {"type": "string", "default": "fast"},
            "colour": {"type": "string", "enum": ["red", "green"]},
            "token": {"type": "string", "pattern": "^t-"},
        },
        "x-kubernetes-validations": [
            {"rule": "!has(self.most) || self.replicas <= self.most", "fieldPath": ".most",
             "messageExpression": "'below the %d replicas'.format([self.replicas])"},
            {"rule": "self.mode == oldSelf.mode"},
        ],
    })
}

/// A project with the kind Widget.
fn project_with(spec: Value) -> Space {
    let space = Space::empty();
    space.write("crds/widget.json", crd::with_spec("example.com", "Widget", spec));
    space.write("k8sgen.toml", "[[package]]\nsources = ['crds']\n");
    space
}

fn project() -> Space {
    project_with(widget_spec())
}

fn validate(space: &Space, text: impl AsRef<[u8]>) -> Run {
    space.write("objects/a.yaml", text);
    space.run(&["validate", "--json", "objects"])
}

/// The line, the path and the rule of each finding.
fn findings(run: &Run) -> Vec<String> {
    let events = run.events().into_iter().filter(|event| event["event"] == "invalid");
    events.map(|event| format!("{} {} {}", event["line"], event["path"], event["rule"]).replace('"', "")).collect()
}

fn summary(run: &Run) -> Value {
    let summary = run.events().pop().unwrap();
    assert_eq!(summary["event"], "validated");
    summary
}

#[test]
fn a_valid_manifest_passes_and_the_summary_counts_what_was_not_checked() {
    let space = project();
    space.write("a.yaml", WIDGET);
    let run = space.run(&["validate", "a.yaml"]).succeeds();
    assert_eq!(run.stdout, "no findings in 1 object\nnot checked: 1 rule about an old object\n");
    assert!(!space.exists("sdk") && !space.exists("k8sgen.lock"));
}

#[test]
fn all_findings_come_at_once_with_their_lines() {
    let space = project();
    let text =
        WIDGET.replace("lamp", "Lamp").replace("replicas: 1", "replicas: 0\n  most: -1").replace("colour", "color");
    let run = validate(&space, format!("{WIDGET}---\n{text}  token: 7\n")).exits(1);
    let expected = [
        "12 metadata.name name",
        "14 spec.replicas minimum",
        "15 spec.most cel",
        "16 spec.color unknown-field",
        "17 spec.token type",
    ];
    assert_eq!(findings(&run), expected);
    assert_eq!(
        run.stdout.lines().nth(1).unwrap(),
        r#"{"event":"invalid","file":"objects/a.yaml","line":14,"kind":"Widget","name":"Lamp","path":"spec.replicas","rule":"minimum","message":"spec.replicas is 0, and must be at least 1"}"#
    );
    assert_eq!([&summary(&run)["objects"], &summary(&run)["invalid"], &summary(&run)["findings"]], [2, 1, 5]);

    let run = space.run(&["validate", "objects"]).exits(1).says("5 findings in 1 of 2 objects");
    let run = run.says("error: Widget `Lamp`: spec.most: below the 0 replicas\n  --> objects/a.yaml:15");
    run.says("16 |   color: red").says("did you mean `colour`?");
}

#[test]
fn a_file_gives_the_same_findings_however_it_was_saved() {
    let space = project();
    let text = WIDGET.replace("red", "no");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.clone().into(), format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), utf16] {
        assert_eq!(findings(&validate(&space, bytes).exits(1)), ["7 spec.colour type"]);
    }
}

#[test]
fn a_kind_without_a_schema_is_counted_and_can_be_denied() {
    let space = project();
    let run =
        validate(&space, WIDGET.replace("Widget", "Wigdet")).succeeds().says("did you mean Widget of example.com/v1?");
    assert_eq!(summary(&run)["unchecked"]["no_schema"], 1);
    space.run(&["validate", "objects", "--deny-warnings"]).exits(2).says("error: there is no schema for Wigdet");

    let run = validate(&space, WIDGET.replace("/v1", "/v2")).exits(1).says("it serves v1");
    assert_eq!(findings(&run), ["1 apiVersion version"]);
    assert_eq!(findings(&validate(&space, WIDGET.replace("kind", "knd")).exits(1)), ["1 kind required"]);
}

#[test]
fn built_in_kinds_need_no_configuration_and_are_read_as_the_server_reads_them() {
    let pod = "\
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: a, creationTimestamp: null}
  spec:
    containers:
    - name: a
      resources: {limits: {cpu: 0.5, memory: 1Gi}}
      readinessProbe: {httpGet: {port: http, httpHeaders: [{name: empty}]}}
      ports: [{containerPort: 80}]
  status: {conditions: [{}]}
";
    let space = Space::empty();
    validate(&space, pod).succeeds();
    validate(&space, pod.replace("v1", "core/v1")).exits(1).says("apiVersion is core/v1, and must be v1");
    let run = validate(&space, pod.replace("80", "'80'").replace("- name: a", "- nam: a")).exits(1);
    let expected = ["unknown-field", "required", "type"];
    assert_eq!(findings(&run).iter().map(|finding| finding.rsplit(' ').next().unwrap()).collect::<Vec<_>>(), expected);
}

#[test]
fn a_source_replaces_the_configuration_and_an_edit_of_it_is_seen() {
    let space = project();
    validate(&space, WIDGET).succeeds();
    space.edit("crds/widget.json", |text| text.replace("\"minimum\": 1", "\"minimum\": 2"));
    validate(&space, WIDGET).exits(1);

    space.write("lax.json", crd::with_spec("example.com", "Widget", widget_spec()));
    space.run(&["validate", "objects", "--source", "crds", "--source", "lax.json"]).succeeds();
    space.run(&["validate", "objects", "--source", "lax.json", "--source", "crds", "--no-cache"]).exits(1);
    space.write("crds/broken.yaml", crd::BROKEN);
    assert_eq!(validate(&space, WIDGET).exits(2).event()["event"], "failed");
}

#[test]
fn the_kinds_of_crossplane_and_kro_are_checked_as_their_crds_would_be() {
    let space = Space::empty();
    let schema = json!({"openAPIV3Schema": {"properties": {"spec": widget_spec()}}});
    let spec =
        json!({"group": "example.com", "names": {"kind": "Widget"}, "versions": [{"name": "v1", "schema": schema}]});
    let xrd =
        json!({"apiVersion": "apiextensions.crossplane.io/v2", "kind": "CompositeResourceDefinition", "spec": spec});
    let api = json!({"group": "example.com", "apiVersion": "v1", "kind": "Gadget", "spec": {"replicas": "integer | minimum=2"}});
    let kro = json!({"apiVersion": "kro.run/v1alpha1", "kind": "ResourceGraphDefinition", "spec": {"schema": api}});
    space.write("apis.json", format!("{xrd}\n{kro}"));
    space.write("k8sgen.toml", "[[package]]\nsources = ['apis.json']\n");
    let widget = format!("{WIDGET}  most: 0\n  crossplane: {{compositionRef: {{name: a}}}}\n");
    let run = validate(&space, format!("{widget}---\n{}", WIDGET.replace("Widget", "Gadget"))).exits(1);
    assert_eq!(findings(&run), ["8 spec.most cel", "16 spec.replicas minimum", "17 spec.colour unknown-field"]);
}

#[test]
fn a_file_that_cannot_be_read_fails_the_run_and_hides_no_other() {
    let space = project();
    space.write("objects/values.yaml", "kind: [");
    space.write("objects/chart/Chart.yaml", "apiVersion: v2\nname: a");
    space.write("objects/chart/templates/a.yaml", "apiVersion: v1\n{{- if .Values.a }}\nkind: Pod\n{{- end }}");
    validate(&space, WIDGET).succeeds().says("this template of a chart is passed over");

    space.write("objects/b.yaml", "apiVersion: v1\nkind: [");
    let run = validate(&space, WIDGET.replace("red", "blue")).exits(2);
    assert_eq!(findings(&run), ["7 spec.colour enum"]);
    assert_eq!(summary(&run)["diagnostics"][0]["file"], "objects/b.yaml");
    space.run(&["validate", "absent.yaml"]).exits(2).says("absent.yaml does not exist");
    space.run(&["validate", "-"]).exits(2).says("standard input has no Kubernetes object");
    space.run(&["validate", "objects/chart/Chart.yaml"]).succeeds().says("this file has no Kubernetes object");
}

#[test]
fn no_value_of_a_secret_is_printed() {
    let space = project();
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "data": {"a": "hunter2!"}, "stringData": {"b": 271828}});
    let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget"});
    space.write("a.json", json!({"kind": "List", "items": [secret, widget]}).to_string());
    space.write("b.json", &secret.to_string()[..70]);
    for format in ["--json", "--offline"] {
        let run = space
            .run(&["validate", "a.json", "b.json", format])
            .exits(2)
            .says("data.a is a string, and must be base64");
        let output = run.stdout + &run.stderr;
        assert!(!output.contains("hunter2") && !output.contains("271828"), "{output}");
    }
}

#[test]
fn a_malformed_secret_is_not_quoted_either() {
    let space = project();
    space.write(
        "a.yaml",
        "{apiVersion: v1, kind: Secret, name: a, data: {a: hunter2}}\n---\n\
         {kind: Secret, metadata: {name: a}, data: {a: hunter2}}\n---\n\
         {apiVersion: v1, metadata: {name: a}, data: {a: hunter2}}\n---\n\
         {apiVersion: v1, kind: Pod, extra: {kind: Secret, data: {a: hunter2}}}\n",
    );
    let run = space.run(&["validate", "a.yaml"]).exits(1).says("in 4 of 4 objects");
    assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
}

#[test]
fn an_object_with_a_broken_header_is_not_passed_over() {
    let space = project();
    let wrong_case = WIDGET.replace("apiVersion", "apiversion").replace("kind", "Kind");
    assert_eq!(findings(&validate(&space, wrong_case).exits(1)), ["1 apiVersion required"]);
    let cut_in_two = format!("{WIDGET}---\nspec: {{}}\n---\nnotes: none\n");
    assert_eq!(findings(&validate(&space, cut_in_two).exits(1)), ["9 apiVersion required"]);
    let list = "apiVersion: v1\nkind: List\nitems:\n- name: a\n";
    assert_eq!(findings(&validate(&space, list).exits(1)), ["4 apiVersion required"]);
}

#[test]
fn the_parts_of_a_chart_or_a_kustomization_raise_no_false_alarm() {
    let space = project();
    space.write("objects/chart/Chart.yaml", "apiVersion: v2\nname: a");
    space.write("objects/chart/values.yaml", "kind: Deployment\nspec: {}");
    space.write("objects/chart/templates/a.yaml", WIDGET.replace("lamp", "'{{ .Release.Name }}'"));
    space.write("objects/prod/kustomization.yaml", "patches: [{path: ../b.yaml}]\npatchesStrategicMerge: [c.yaml]");
    for patch in ["objects/b.yaml", "objects/prod/c.yaml"] {
        space.write(patch, WIDGET.replace("  replicas: 1\n", ""));
    }
    let run = validate(&space, WIDGET).succeeds().says("this patch of a kustomization is passed over");
    assert_eq!(summary(&run)["objects"], 1);
    assert_eq!(summary(&run)["diagnostics"].as_array().unwrap().len(), 3);
    space.run(&["validate", "objects/b.yaml"]).exits(1);
}

#[test]
fn an_object_past_all_measure_gives_a_short_report() {
    let space = project();
    let run = validate(&space, WIDGET.replace("lamp", &"a".repeat(100_000))).exits(1);
    assert!(run.stdout.len() < 2000, "{} bytes", run.stdout.len());
    validate(&space, WIDGET.replace("red", &"[".repeat(200))).exits(2).says("nest the object less deeply");
}

#[test]
fn text_that_kubectl_drops_after_an_object_gets_a_warning() {
    let indented: String = WIDGET.lines().map(|line| format!(" {line}\n")).collect();
    let run = validate(&project(), indented + "status: {}\n").succeeds().says("follows the end of an object");
    assert_eq!(summary(&run)["diagnostics"][0]["line"], 8);
}

#[test]
fn a_costly_rule_ends_and_one_that_cannot_be_evaluated_is_counted() {
    let rules = |rule: &str| json!([{"rule": rule}]);
    let list = json!({"type": "array", "items": {"type": "integer"}, "x-kubernetes-validations": rules("self.all(a, self.all(b, self.all(c, true)))")});
    let text = json!({"type": "string", "pattern": "(?!a)", "x-kubernetes-validations": rules("self.madeUp()")});
    let space = project_with(json!({"type": "object", "properties": {"replicas": list, "colour": text}}));
    let run = validate(&space, WIDGET.replace("replicas: 1", &format!("replicas: {:?}", [0; 1000]))).exits(1);
    assert_eq!(findings(&run), ["6 spec.replicas cel-cost"]);
    assert_eq!(summary(&run)["unchecked"]["unevaluable_rule"], 2);
    run.says("`self.madeUp()` cannot be evaluated, since `madeUp` is not known");
}

#[test]
fn the_pre_commit_hooks_fail_on_an_invalid_manifest() {
    let hooks = std::fs::read_to_string(repository().join(".pre-commit-hooks.yaml")).unwrap();
    let entries = hooks.lines().filter_map(|line| line.strip_prefix("  entry: k8sgen "));
    let entries: Vec<&str> = entries.filter(|entry| entry.starts_with("validate")).collect();
    assert_eq!(entries.len(), 2);
    let space = project();
    space.write("Pulumi.yaml", "name: shop");
    for (text, code) in [(WIDGET.to_owned(), 0), (WIDGET.replace("red", "blue"), 1)] {
        space.write("a.yaml", text);
        for entry in &entries {
            space.run(&entry.split(' ').chain(["Pulumi.yaml", "a.yaml"]).collect::<Vec<_>>()).exits(code);
        }
    }
}
