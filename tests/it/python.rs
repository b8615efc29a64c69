//! The Python SDK as programs and type checkers see it.

use serde_json::{Value, json};

use crate::support::tools::{python_tool, tool};
use crate::support::{Run, Space, awkward, crd};

fn builtin() -> Space {
    let space = Space::empty().with_args(&["kubernetes:builtin"]);
    space.build();
    space
}

#[test]
fn input_types_classes_leaves_out_the_typed_dicts() {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    space.write("k8sgen.toml", "[[package]]\nsources = ['crds']\ninput-types = 'classes'\n");
    space.build();
    let inputs = space.read("sdk/python/pulumi_crds/widgets/v1/_inputs.py");
    assert!(inputs.contains("class WidgetSpecArgs(") && !inputs.contains("Dict"));
    assert!(!space.exists("sdk/python/pulumi_crds/_mypy.py"));
}

#[test]
fn a_package_sets_its_version_distribution_and_dependencies() {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    let config = "[[package]]\nsources = ['crds']\nversion = '2.1.0-rc.1'\n\
                  python = {distribution = 'acme-crds', dependencies = {pulumi_kubernetes = '==4.30.0'}}\n";
    space.write("k8sgen.toml", config);
    space.build();
    let project: toml::Table = space.read("sdk/python/pyproject.toml").parse().unwrap();
    let project = &project["project"];
    assert_eq!([project["name"].as_str(), project["version"].as_str()], [Some("acme-crds"), Some("2.1.0rc1")]);
    assert_eq!(project["dependencies"][1].as_str(), Some("pulumi-kubernetes==4.30.0"));
}

#[test]
#[ignore = "needs scripts/test"]
fn the_kubernetes_sdk_behaves_as_the_official_one() {
    builtin().python("import kubernetes_sdk").succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn packages_of_crds_work_together_and_beside_the_official_sdk() {
    let space = Space::with(&["widget.yaml"]);
    space.write("crds/other.json", crd::with_fields("elsewhere.example.com", "Widget", &["a"]));
    space.write("more/sprocket.json", crd::with_fields("widgets.example.com", "Sprocket", &["toothCount"]));
    space.write(
        "k8sgen.toml",
        "[[package]]\nsources = ['crds']\naliases = {'widgets.example.com/Widget' = ['v1alpha1']}\n",
    );
    space.run(&["build"]).succeeds();
    space.run(&["build", "more", "--name", "more", "--out", "second"]).succeeds();
    space.copy("second/python/pulumi_more", "sdk/python/pulumi_more");
    space.python("import crd_packages").succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn awkward_crds_import_and_send_their_values_unchanged() {
    let (space, samples) = (Space::empty(), awkward::samples(80));
    for (index, sample) in samples.iter().enumerate() {
        space.write(&format!("crds/{index}.json"), sample.crd());
    }
    space.build();
    space.write("manifests.json", samples.iter().map(awkward::Sample::manifest).collect::<Value>().to_string());
    let program =
        "import json, harness\nharness.replay('pulumi_crds', json.load(open('manifests.json', encoding='utf-8')))";
    space.python(program).succeeds().says(&format!("{} replayed", samples.len()));
    space.pyright(&["sdk/python"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn checkers_accept_classes_and_dictionaries_and_find_a_misspelt_key() {
    let program = r#"
import pulumi
from pulumi_kubernetes.apps import v1 as apps
from pulumi_kubernetes.core import v1 as core
from pulumi_kubernetes.meta import v1 as meta

image = pulumi.Output.from_input("nginx")
pod = core.PodSpecArgs(containers=[core.ContainerArgs(name="a", image=image)])
pod.hostname = "web"
pod.hostname = 1  # wrong
apps.Deployment("classes", spec=apps.DeploymentSpecArgs(selector=meta.LabelSelectorArgs(), template=core.PodTemplateSpecArgs(spec=pod)))
apps.Deployment("dicts", spec={"selector": {}, "template": {"spec": {"containers": [{"name": "a", "image": image}]}}})
mixed = apps.Deployment("mixed", spec={"selector": {}, "template": core.PodTemplateSpecArgs(spec={"containers": [core.ContainerArgs(name="a")]})})
replicas: pulumi.Output[int | None] = mixed.spec.apply(lambda spec: spec.replicas)
core.Service("by-args", core.ServiceInitArgs(spec={"type": core.ServiceSpecType.NODE_PORT}))
apps.Deployment("typo", spec={"selector": {}, "template": {"spec": {"containers": [{"name": "a", "imagee": "b"}]}}})  # wrong
core.ContainerArgs(name="a", ports=[{"container_port": "eighty"}])  # wrong
"#;
    builtin().assert_checkers_report_only_the_wrong_lines(program);
}

#[test]
#[ignore = "needs scripts/test"]
fn checkers_find_a_misspelt_key_a_wrong_enum_value_and_a_missing_field() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    space.build();
    let program = r#"
import pulumi_crds as crds
from pulumi_crds.widgets.v1 import Widget, WidgetPatch, WidgetSpecArgs

Widget("a", metadata={"name": "a"}, spec={"image": "a", "size": "large", "caches": {"/": {"max_age": 1}}})
WidgetPatch("b", spec={"replicas": 2})
crds.gadgets.v1.Gadget("c", spec={"from_": {"url": "a"}, "to": {"url": "b"}, "driver": {"batch_size": 1, "other": 2}})
Widget("d", spec={"image": "a", "caches": {"/": {"max_agee": 1}}})  # wrong
Widget("e", spec={"image": "a", "size": "huge"})  # wrong
Widget("f", spec={"size": "small"})  # wrong
Widget("g")  # wrong
WidgetSpecArgs(size="small")  # wrong
"#;
    space.assert_checkers_report_only_the_wrong_lines(program);
}

#[test]
#[ignore = "needs scripts/test"]
fn the_plugin_makes_mypy_name_the_wrong_key() {
    let space = Space::empty().with_args(&["kubernetes:builtin", "--include", "core/v1/Pod"]);
    space.build();
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"a": {}}});
    let cache = json!({"type": "object", "properties": {"maxAge": {"type": "integer"}}});
    let fields = json!({"driver": open, "caches": {"type": "object", "additionalProperties": cache}});
    space.write("toy.json", crd::with_spec("toys.example.com", "Toy", json!({"type": "object", "properties": fields})));
    space.run(&["build", "toy.json", "--name", "toys", "--out", "toys"]).succeeds();
    space.copy("toys/python/pulumi_toys", "sdk/python/pulumi_toys");
    let program = r#"import pulumi
from pulumi_kubernetes.core import v1
from pulumi_toys.toys.v1 import Toy

v1.Pod("a", spec={"containers": [v1.ContainerArgs(name="a"), {"name": "b", "imagee": "c"}]})
v1.Pod("b", v1.PodInitArgs(spec={"containers": [{"image": "c"}]}))
Toy("c", spec={"caches": {"/": {"maxAge": 1}}})
v1.Pod("d", spec={"containers": [{"name": 1}]})
v1.Pod("e", v1.ContainerArgs(name="a"))

named: v1.ContainerArgsDict = {"name": "a"}
v1.Pod("f", metadata={"labels": {"any": "a"}}, spec={"containers": [{**named}, pulumi.Output.from_input(named)]})
v1.PodSpecArgs(**{"containers": [named]})  # type: ignore[arg-type]
Toy("g", spec={"driver": {"unlisted": 1}})
"#;
    space.write("program.py", program);
    space.write("mypy.ini", "[mypy]\nplugins = pulumi_kubernetes._mypy\ncache_dir = /dev/null\n");
    let mut mypy = python_tool("mypy");
    mypy.arg("program.py").env("PYTHONPATH", space.path("sdk/python")).current_dir(space.path(""));
    let run = Run::from(mypy.output().unwrap());
    let errors: Vec<&str> = run.stdout.lines().filter(|line| line.contains(" error: ")).collect();
    let expected = [
        r#"program.py:5: error: Extra key "imagee" for TypedDict "ContainerArgsDict"; did you mean "image"?"#,
        r#"program.py:6: error: Missing key "name" for TypedDict "ContainerArgsDict""#,
        r#"program.py:7: error: Extra key "maxAge" for TypedDict "ToySpecCachesArgsDict"; did you mean "max_age"?"#,
        "program.py:8: error: No overload variant",
        "program.py:9: error: No overload variant",
    ];
    assert_eq!(errors.len(), expected.len(), "{run:?}");
    assert!(errors.iter().zip(expected).all(|(error, start)| error.starts_with(start)), "{run:?}");
}

#[test]
#[ignore = "needs scripts/test"]
fn the_sdk_builds_as_a_wheel_that_installs() {
    let space = builtin();
    let uv = |args: &[&str]| {
        Run::from(python_tool("uv").args(args).current_dir(space.path("")).output().unwrap()).succeeds()
    };
    let python = tool("python/bin/python");
    uv(&["build", "--wheel", "--out-dir", "dist", "--python", python.to_str().unwrap(), "sdk/python"]);
    space.assert_equals_clean_build();
    space.remove("sdk");
    let wheel = "dist/pulumi_kubernetes-4.34.2-py3-none-any.whl";
    uv(&["pip", "install", "--no-deps", "--target", "sdk/python", "--python", python.to_str().unwrap(), wheel]);

    let plugin: Value = serde_json::from_str(&space.read("sdk/python/pulumi_kubernetes/pulumi-plugin.json")).unwrap();
    assert_eq!(plugin, json!({"resource": true, "name": "kubernetes", "version": "4.34.2"}));
    assert!(space.exists("sdk/python/pulumi_kubernetes/py.typed"));
    space
        .python("import pulumi_kubernetes as k8s\nprint(k8s.apps.v1.Deployment._kind.token)")
        .says("apps/v1:Deployment");
}

#[test]
#[ignore = "needs scripts/test"]
fn an_editable_install_shows_a_regenerated_field() {
    for installer in
        [&["pip", "--python", "env/bin/python", "install"][..], &["uv", "pip", "install", "--python", "env/bin/python"]]
    {
        let space = Space::with(&["widget.yaml"]);
        let run = |mut command: std::process::Command, args: &[&str]| {
            Run::from(command.args(args).current_dir(space.path("")).output().unwrap()).succeeds()
        };
        space.build();
        run(python_tool("python"), &["-m", "venv", "--without-pip", "env"]);
        run(python_tool(installer[0]), &[&installer[1..], &["--no-deps", "--editable", "sdk/python"]].concat());

        // The new environment takes Pulumi from the shared one, and caches bytecode as a user's would.
        let shared =
            run(python_tool("python"), &["-c", "import site; print(site.getsitepackages()[0], end='')"]).stdout;
        let fields = || {
            let mut python = std::process::Command::new(space.path("env/bin/python"));
            python.env("PYTHONPATH", &shared).env_remove("PYTHONDONTWRITEBYTECODE");
            run(python, &["-c", "from pulumi_crds.widgets.v1 import WidgetSpecArgs; print(dir(WidgetSpecArgs))"]).stdout
        };
        assert!(fields().contains("'image'") && !fields().contains("'colour'"));
        space.edit("crds/widget.yaml", crd::add_field("colour"));
        space.build();
        assert!(fields().contains("'colour'"));
    }
}
