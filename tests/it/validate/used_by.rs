//! `--used-by`, and `diff` with one source.

use serde_json::{Value, json};

use super::previews::{UNKNOWN, preview, state};
use super::{WIDGET, findings};
use crate::support::server::Server;
use crate::support::{Run, Space, crd};

fn widget(is_new: bool) -> String {
    let string = json!({"type": "string"});
    let mut fields = json!({
        "replicas": {"type": "integer", "minimum": if is_new { 2 } else { 0 }},
        "colour": {"type": "string", "enum": if is_new { json!(["red"]) } else { json!(["red", "blue"]) }},
        "ports": {"type": "array", "items": {"type": "object", "properties": {"name": string}}},
        "zones": {"type": "object", "additionalProperties": {"type": "object", "properties": {"size": string}}},
        "disk": {"type": "object", "properties": {"class": {"type": "string", "default": if is_new { "ssd" } else { "hdd" }}}},
        "login": {"type": "object", "properties": {"user": string}},
    });
    if is_new {
        fields["login"]["required"] = json!(["user"]);
        fields["shape"] = string;
    } else {
        fields["ports"]["items"]["properties"]["a.b"] = string.clone();
        fields["zones"]["additionalProperties"]["properties"]["tier"] = string;
    }
    crd::with_spec("example.com", "Widget", json!({"type": "object", "properties": fields}))
}

fn upgrade() -> Space {
    let space = Space::empty();
    space.write("old.json", widget(false));
    space.write("new.json", widget(true));
    space
}

fn diff(space: &Space, objects: &str, extra: &[&str]) -> Run {
    space.write("app.yaml", objects);
    space.run(&[&["diff", "old.json", "new.json", "--used-by", "app.yaml"], extra].concat())
}

/// The rule of each change, with the line and the path of each of its uses. One that is not certain ends in `?`.
fn uses(run: &Run) -> Vec<String> {
    let of_change = |change: Value| -> Vec<String> {
        let describe = |each: &Value| {
            let (rule, path) = (change["rule"].as_str().unwrap(), each["path"].as_str().unwrap());
            format!("{rule} {} {path}{}", each["line"], if each["certain"] == true { "" } else { "?" })
        };
        change["used_by"].as_array().unwrap().iter().map(describe).collect()
    };
    run.events().into_iter().filter(|event| event["event"] == "change").flat_map(of_change).collect()
}

fn sound_widget() -> String {
    WIDGET.replace("replicas: 1", "replicas: 2")
}

#[test]
fn changes_that_touch_no_object_are_one_line_and_break_nothing() {
    let space = upgrade();
    space.run(&["diff", "old.json", "new.json"]).exits(1);
    assert_eq!(
        diff(&space, &sound_widget(), &[]).succeeds().stdout,
        "no change touches these objects\n\nnot touching them: 4 breaking changes, 2 warnings, 1 compatible change\n\n\
         no findings in 1 object\n"
    );
    let compared = &diff(&space, &sound_widget(), &["--json"]).succeeds().events()[0];
    assert_eq!([&compared["breaking"], &compared["unused"]["breaking"]], [0, 4]);
}

#[test]
fn each_change_names_the_lines_that_it_touches() {
    let more = "  ports:\n  - name: a\n  - a.b: x\n  zones:\n    north: {tier: a}\n  disk: {}\n  login: {}\n";
    let (space, objects) = (upgrade(), WIDGET.replace("red", "blue") + more);
    let expected = [
        r#"field-removed 10 spec.ports[1]["a.b"]"#,
        "field-removed 12 spec.zones.north.tier",
        "value-removed 7 spec.colour",
        "now-required 14 spec.login.user",
        "default-changed 13 spec.disk.class",
        "validation-tightened 6 spec.replicas",
    ];
    assert_eq!(uses(&diff(&space, &objects, &["--json"]).exits(1)), expected);
    diff(&space, &objects, &[])
        .exits(1)
        .says("  - example.com/v1 Widget spec.zones.*.tier: removed\n    app.yaml:12: Widget `lamp` (at spec.zones.north.tier)\n");
    let markdown = diff(&space, &objects, &["--format", "markdown"]).exits(1);
    assert!(markdown.stdout.contains("- `app.yaml:6`: `Widget lamp`: `spec.replicas is 1, and must be at least 2`"));
}

#[test]
fn a_tightened_rule_fails_the_run_only_if_an_object_now_breaks_it() {
    let run = diff(&upgrade(), WIDGET, &["--json"]).exits(1);
    assert_eq!((uses(&run).len(), findings(&run)), (1, vec!["6 spec.replicas minimum".to_owned()]));
    let run = diff(&upgrade(), &format!("{}  disk: {{}}\n", sound_widget()), &["--json"]).succeeds();
    assert_eq!(uses(&run), ["default-changed 8 spec.disk.class"]);
}

#[test]
fn a_change_below_an_unknown_value_is_shown_but_breaks_nothing() {
    let objects = preview(&[state("Widget", "lamp", 5, json!({"ports": UNKNOWN, "colour": "[secret]"}))]);
    let run = diff(&upgrade(), &objects, &["--json"]).succeeds();
    assert_eq!(uses(&run), ["field-removed 5 spec.ports?", "value-removed 5 spec.colour?"]);
}

#[test]
fn a_removed_kind_breaks_its_objects() {
    let space = upgrade();
    space.write("new.json", crd::with_fields("example.com", "Gadget", &["a"]));
    assert_eq!(uses(&diff(&space, WIDGET, &["--json"]).exits(1)), ["kind-removed 1 "]);
    space.run(&["diff", "old.json", "new.json", "--used-by", "absent"]).exits(2).says("absent does not exist");
}

#[test]
fn one_source_is_compared_with_the_configured_package() {
    let space = upgrade();
    space.run(&["diff", "new.json"]).exits(2).says("compares two sources");
    let package = |name| format!("[[package]]\nname = '{name}'\nout = '{name}'\nsources = ['old.json']\n");
    space.write("k8sgen.toml", package("shop"));
    space.run(&["diff", "new.json"]).exits(1).says("shop: 4 breaking changes");

    space.write("k8sgen.toml", package("shop") + &package("other"));
    space.write("app.yaml", sound_widget());
    space.run(&["diff", "new.json"]).exits(2).says("--name");
    space.run(&["diff", "new.json", "--name", "shop", "--used-by", "app.yaml"]).succeeds();
}

#[test]
fn update_says_whether_the_new_pins_break_the_objects() {
    let server = Server::start();
    let space = Space::configured(&format!("'{}'", server.serve("/widget.json", widget(false))));
    space.build();
    let lock = space.read("k8sgen.lock");
    server.serve("/widget.json", widget(true));
    space.write("app.yaml", WIDGET);
    space.run(&["validate", "app.yaml"]).succeeds();

    let run = space.run(&["update", "--dry-run", "--used-by", "app.yaml", "--json"]).exits(1);
    assert_eq!(uses(&run), ["validation-tightened 6 spec.replicas"]);
    space.run(&["update", "--used-by", "absent"]).exits(2);
    assert_eq!(space.read("k8sgen.lock"), lock);

    space.write("sound.yaml", sound_widget());
    space.run(&["update", "--used-by", "sound.yaml"]).succeeds().says("no change touches these objects");
    space.run(&["validate", "app.yaml"]).exits(1);
}
