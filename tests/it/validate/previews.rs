//! The JSON of `pulumi preview` and `pulumi stack export`, as text.

use serde_json::{Value, json};

use super::{findings, project, summary, validate};
use crate::support::Space;
use crate::support::corpus::corpus;

pub const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/// A resource that `line` of `__main__.py` makes through the SDK.
pub fn state(token: &str, name: &str, line: u32, spec: Value) -> Value {
    let frames = [
        ".venv/lib/python3.11/site-packages/pulumi/resource.py#900".into(),
        format!("sdk/python/pulumi_crds/example/v1/{token}.py#87"),
        format!("__main__.py#{line}"),
    ];
    json!({
        "urn": format!("urn:pulumi:dev::shop::kubernetes:example.com/v1:{token}::{name}"),
        "custom": true,
        "type": format!("kubernetes:example.com/v1:{token}"),
        "inputs": {"apiVersion": "example.com/v1", "kind": token.trim_end_matches("Patch"), "spec": spec},
        "stackTrace": frames.map(|frame| json!({"sourcePosition": format!("project:///{frame}")})),
    })
}

fn step(op: &str, state: &Value) -> Value {
    json!({"op": op, "urn": state["urn"], "newState": state})
}

pub fn preview(states: &[Value]) -> String {
    let steps: Vec<Value> = states.iter().map(|state| step("create", state)).collect();
    format!("{:#}", json!({"steps": steps, "changeSummary": {"create": steps.len()}}))
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_preview_names_the_line_of_the_program() {
    let corpus = corpus();
    let args = ["validate", "-", "--source", &corpus.path("crds/cloudnative-pg")];
    let preview = std::fs::File::open(corpus.path("../cases/validate/preview.json")).unwrap();
    let space = Space::empty();
    let run = crate::support::Run::from(space.command(&args).stdin(preview).output().unwrap()).exits(1);
    assert_eq!(run.stderr, "error: Cluster `db`: spec.instances is 0, and must be at least 1\n --> __main__.py:5\n\n");
}

#[test]
fn an_unknown_or_secret_value_skips_only_the_checks_that_need_it() {
    let spec = json!({"replicas": UNKNOWN, "most": 1, "token": "[secret]", "colour": "blue"});
    let run = validate(&project(), preview(&[state("Widget", "lamp", 5, spec)])).exits(1);
    assert_eq!(findings(&run), ["5 spec.colour enum"]);
    assert_eq!([&run.events()[0]["file"], &run.events()[0]["name"]], ["__main__.py", "lamp"]);
    assert_eq!(summary(&run)["unchecked"]["unknown_value"], 3);
}

#[test]
fn the_unknown_items_of_a_list_are_counted() {
    let lists = [json!(UNKNOWN), json!([UNKNOWN, {"apiVersion": UNKNOWN, "kind": "Widget"}])].map(|items| {
        let urn = format!("urn:pulumi:dev::shop::kubernetes:core/v1:List::{}", items.is_array());
        json!({"urn": urn, "custom": true, "type": "kubernetes:core/v1:List", "inputs": {"items": items}})
    });
    assert_eq!(summary(&validate(&project(), preview(&lists)).succeeds())["unchecked"]["unknown_value"], 3);
}

#[test]
fn a_patch_may_be_partial_but_not_wrong() {
    let patches =
        [state("WidgetPatch", "a", 5, json!({"most": 1})), state("WidgetPatch", "b", 6, json!({"replicas": 0}))];
    assert_eq!(findings(&validate(&project(), preview(&patches)).exits(1)), ["6 spec.replicas minimum"]);
}

#[test]
fn each_resource_that_the_program_keeps_is_checked_once() {
    let [replaced, deleted, read] = [1, 2, 3].map(|line| state("Widget", &format!("w{line}"), line, json!({})));
    let steps = [
        step("create-replacement", &replaced),
        step("replace", &replaced),
        step("delete", &deleted),
        step("read", &read),
    ];
    let run = validate(&project(), json!({"steps": steps, "changeSummary": {"same": 4}}).to_string()).exits(1);
    assert_eq!(findings(&run), ["1 spec.replicas required"]);
    run.says("the preview leaves out 4 unchanged resources");
}

#[test]
fn a_preview_that_failed_does_not_pass() {
    let failed = json!({"diagnostics": [{"severity": "error", "message": "Traceback"}]});
    validate(&project(), failed.to_string()).exits(2).says("the preview failed");
}

#[test]
fn an_exported_stack_is_read_and_its_secrets_are_not_printed() {
    let secret =
        json!({"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": "\"hunter2\""});
    let mut widget = state("Widget", "lamp", 5, json!({"replicas": 0, "token": secret}));
    widget["stackTrace"] = json!([]);
    let space = project();
    space.write("stack.json", json!({"version": 3, "deployment": {"resources": [widget]}}).to_string());
    let run = space.run(&["validate", "stack.json"]).exits(1).says("--> stack.json:1").says("1 finding in");
    assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
}
