//! The defaults and the comments of `values.yaml`, and well-known keys.

use super::{read, with_template};

fn of(values: &str) -> super::Types {
    read(&[("values.yaml", values)])
}

#[test]
fn a_default_gives_the_type_unless_it_says_little() {
    let types = of("on: true\ncount: 1\nratio: 1\nhalf: 0.5\nword: a\nservicePort: ''\nnothing:\ntag: v1\nsize: 8Gi");
    types.assert(&[
        ("on", "boolean"),
        ("count", "integer"),
        ("ratio", "number"),
        ("half", "number"),
        ("word", "string"),
        ("servicePort", "string|number|boolean"),
        ("nothing", "any"),
        ("tag", "string|number"),
        ("size", "string|number"),
    ]);
}

#[test]
fn an_object_that_no_template_reads_is_judged_by_its_looks() {
    let types = of("image: {name: a}\npodLabels: {team: a}\nfiles2: {a.txt: b}\nempty: {}");
    types.assert(&[
        ("image", "{name}"),
        ("podLabels", "{team ..}"),
        ("files2", "{a.txt ..}"),
        ("empty", "[any]|map of any"),
    ]);
}

#[test]
fn each_convention_gives_a_description_and_a_type() {
    let types = of("\
## @param bitnami.hosts [array] The hosts.
## @extra bitnami.extra Has no default.
bitnami:
  hosts:
# About something else.
# -- (int) How many.
# In two lines.
# @default -- none
docs:
# old -- (bool) The older form.
old:
# @schema
# type: [string]
# enum: [a, b]
# @schema
# -- In a block.
block: a
inline:  # @schema type:[integer, null]; minimum:0
## Plain.
##
plain: |
  # kept: as text
trailing: 1 # At the end.
");
    types.assert(&[
        ("bitnami", "{hosts extra}"),
        ("bitnami.hosts", "[any]"),
        ("docs", "integer"),
        ("old", "boolean"),
        ("block", r#"["a", "b"]"#),
        ("inline", "integer"),
    ]);
    let descriptions = ["bitnami.hosts", "docs", "old", "block", "plain", "trailing"]
        .map(|path| types.key(path).description.clone().unwrap_or_default());
    let expected =
        ["The hosts.", "How many.\nIn two lines.", "The older form.", "In a block.", "Plain.", "At the end."];
    assert_eq!(descriptions, expected);
    assert_eq!(types.root(), "{bitnami docs old block inline plain trailing global}");
}

#[test]
fn a_key_that_is_commented_out_exists_and_prose_does_not() {
    let types = of("\
service:
  kind: a
  # The port on each node.
  # exposed: 30080
  # ref: https://example.com
  # Note: this is prose
  # warning: so is all of this
# top:
#   inner: true
other:
  a: 1
#  indented: b
");
    assert_eq!(types.root(), "{service other top global}");
    types.assert(&[("service", "{kind exposed}"), ("service.exposed", "integer"), ("other", "{a indented}")]);
    types.assert(&[("top.inner", "boolean")]);
    assert_eq!(types.key("service.exposed").description.as_deref(), Some("The port on each node."));
    assert_eq!(types.key("service.exposed").default, None);
}

#[test]
fn a_well_known_key_gets_the_kubernetes_type_if_it_fits() {
    let values = "resources: {}\naffinity: {}\ntolerations: []\nextraEnv: []\n\
                  podSecurityContext: {enabled: true, fsGroup: 1}\n\
                  rbac: {resources: [pods]}\nsplit: {resources: {web: {}, db: {}}}\npicked: {affinity: {}}";
    let template = r#"{{ toYaml .Values.resources }} {{ omit .Values.podSecurityContext "enabled" | toYaml }}
                      {{ toYaml .Values.rbac.resources }} {{ toYaml .Values.split.resources.web }}
                      {{ .Values.picked.affinity.zone }}"#;
    let types = with_template(values, template);
    types.assert(&[
        ("resources", "ResourceRequirements"),
        ("resources.limits", "map of string|number"),
        ("affinity", "Affinity"),
        ("tolerations", "[Toleration]"),
        ("extraEnv", "[EnvVar]"),
        ("podSecurityContext.enabled", "boolean"),
        ("podSecurityContext.seLinuxOptions", "SELinuxOptions"),
        ("rbac.resources", "[any]"),
        ("split.resources", "{web db}"),
        ("picked.affinity", "{zone}"),
    ]);
    assert!(!types.at("podSecurityContext").contains(".."));
    assert!(of("sidecars: []").0.iter().all(|object| object.name == "Values" || !object.name.starts_with("Values")));
}
