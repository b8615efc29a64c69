//! What holds for every language.

use serde_json::{Value, json};

use crate::support::{Space, repository, tree};

/// A spec whose kind `Thing` has `count` fields in its `spec`, and one beside it, that all refer to one enum of 300
/// values.
pub fn spec_with_a_shared_enum(count: usize) -> String {
    let reference = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let values: Vec<String> = (0..300).map(|number| format!("zone-{number}")).collect();
    let fields: Value = (0..count).map(|number| (format!("field{number}"), reference("com.example.v1.Zone"))).collect();
    let metadata = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
    let definitions = json!({
        metadata: {"type": "object", "properties": {"name": {"type": "string"}}},
        "com.example.v1.Zone": {"type": "string", "enum": values},
        "com.example.v1.ThingSpec": {"type": "object", "properties": fields},
        "com.example.v1.Thing": {
            "type": "object",
            "properties": {
                "metadata": reference(metadata),
                "spec": reference("com.example.v1.ThingSpec"),
                "zone": reference("com.example.v1.Zone"),
            },
            "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Thing"}],
        },
    });
    json!({"swagger": "2.0", "definitions": definitions}).to_string()
}

#[test]
fn a_large_enum_is_printed_once_however_many_fields_refer_to_it() {
    for language in ["python", "nodejs", "schema", "go"] {
        let space = Space::empty().with_args(&["crds", "--lang", language]);
        space.write("crds/spec.json", spec_with_a_shared_enum(10));
        space.build();
        let text = String::from_utf8(space.tree("sdk").into_values().flatten().collect()).unwrap();
        assert_eq!(text.matches("\"zone-299\"").count(), 1, "in {language}");
        // Go has no type for an enum, and its comments list the first values.
        assert_eq!(text.contains("\"zone-19\" and 280 more."), language == "go");
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn python_sends_and_checks_the_values_of_a_large_enum() {
    let space = Space::empty();
    let program = r#"
import harness
from pulumi_crds.example import v1

sent = harness.run(lambda: v1.Thing("a", zone="zone-1", spec={"field0": "zone-299"}) and None)
assert (sent["a"].inputs["zone"], sent["a"].inputs["spec"]) == ("zone-1", {"field0": "zone-299"})
"#;
    for (fields, has_sections) in [(800, true), (1, false)] {
        space.write("crds/spec.json", spec_with_a_shared_enum(fields));
        space.build();
        assert_eq!(space.exists("sdk/python/pulumi_crds/example/v1/_types"), has_sections);
        space.python(program).succeeds();
    }
    let program = r#"
from pulumi_crds.example import v1

v1.ThingSpecArgs(field0="zone-299")
v1.ThingSpecArgs(field0="nowhere")  # wrong
"#;
    space.assert_checkers_report_only_the_wrong_lines(program);
}

/// The unit tests of `Template` show that it drops the carriage returns of a checkout with CRLF.
#[test]
fn every_embedded_file_is_a_template() {
    let mut templates = 0;
    for (path, content) in tree(&repository().join("src/lang")).into_iter().filter(|(path, _)| path.ends_with(".rs")) {
        let source = String::from_utf8(content).unwrap();
        let count = source.matches("Template::new(include_str!(").count();
        assert_eq!(source.matches("include_str!(").count(), count, "{path} embeds a file with its line ends");
        templates += count;
    }
    assert!(templates > 0);
}
