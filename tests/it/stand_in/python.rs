//! The habits of Python programs, and of their tools.

use std::process::Command;

use super::with_toys;
use crate::support::tools::{python_tool, tool};
use crate::support::{Run, Space};

fn run_in(space: &Space, mut command: Command, args: &[&str]) -> Run {
    Run::from(command.args(args).current_dir(space.path("")).output().unwrap())
}

#[test]
#[ignore = "needs scripts/test"]
fn programs_keep_their_habits_on_the_lowest_and_the_newest_pulumi() {
    let space = with_toys("python");
    let lowest = tool("releases/python/lowest");
    assert!(space.read("sdk/python/pyproject.toml").contains("\"pulumi>=3.202,<4\""));
    assert!(lowest.join("pulumi-3.202.0.dist-info").exists());
    for pulumi in [lowest, tool("releases/python/official")] {
        space.python_with(&[space.path("sdk/python"), pulumi], &["-m", "habits"]).succeeds();
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn checkers_know_nulls_open_items_and_embedded_resources() {
    let program = r#"
import pulumi
from pulumi_crds.toys.v1 import Toy, ToySpecArgs, ToySpecGateArgs, ToySpecStepsArgs

maybe: pulumi.Output[int | None] = pulumi.Output.from_input(None)
Toy("a", spec={"limit": None, "slots": ["a", None], "gate": {"until": None}, "steps": [{"step_name": "a", "other": 1}]})
ToySpecArgs(max_load=maybe, gate=ToySpecGateArgs(until=None), steps=[ToySpecStepsArgs(step_name="a", other=1)])
ToySpecArgs(template={"api_version": "v1", "kind": "Pod"})
ToySpecArgs(template={"note": "a"})  # wrong
ToySpecGateArgs()  # wrong
ToySpecArgs(match=[{"values": [None]}])  # wrong
Toy("b", spec={"max_load": None})  # wrong
"#;
    with_toys("python").assert_checkers_report_only_the_wrong_lines(program);
}

#[test]
#[ignore = "needs scripts/test"]
fn checkers_report_what_is_deprecated() {
    let space = with_toys("python");
    let program = "from pulumi_crds.toys import v1, v1beta1\n\nspec = v1.outputs.ToySpec()\n\
                   print(spec.max_load, v1.Toy('a'))\nprint(spec.old_load)\nv1beta1.Toy('b')\n";
    space.write("program.py", format!("# pyright: reportDeprecated=true\n{program}"));
    let pyright = space.pyright(&["program.py"]).exits(1).stdout;
    assert!(["program.py:6:", "program.py:7:", "2 errors"].iter().all(|text| pyright.contains(text)), "{pyright}");

    let mut mypy = python_tool("mypy");
    mypy.env("MYPYPATH", "sdk/python");
    let args = ["program.py", "--cache-dir=/dev/null", "--enable-error-code=deprecated", "--follow-imports=silent"];
    run_in(&space, mypy, &args).exits(1).says("program.py:6: error: function").says("old_load is deprecated");
}

/// Pulumi imports the module that has the distribution's name, and looks for its `pulumi-plugin.json`.
#[test]
#[ignore = "needs scripts/test"]
fn pulumi_finds_that_a_distribution_of_another_name_has_no_plugin() {
    let find = "import importlib.metadata as metadata, importlib.util as util, pulumi_crds\n\
                module = metadata.distribution('pulumi-acme-crds').metadata['Name'].replace('-', '_')\n\
                print(open(list(util.find_spec(module).submodule_search_locations)[0] + '/pulumi-plugin.json').read())";
    for how in [&["sdk/python"][..], &["--editable", "sdk/python"]] {
        let space = with_toys("python").with_args(&[]);
        space.write("k8sgen.toml", "[[package]]\nsources = ['crds']\npython.distribution = 'Pulumi-acme.crds'\n");
        space.write(".gitignore", "sdk\n*.json\n");
        space.build();
        run_in(&space, python_tool("python"), &["-m", "venv", "--without-pip", "env"]).succeeds();
        run_in(
            &space,
            python_tool("uv"),
            &[&["pip", "install", "--python", "env/bin/python", "--no-deps"], how].concat(),
        )
        .succeeds();
        space.assert_equals_clean_build();
        let mut python = Command::new(space.path("env/bin/python"));
        python.env("PYTHONPATH", tool("releases/python/official"));
        assert_eq!(run_in(&space, python, &["-c", find]).succeeds().stdout.matches(r#""resource": false"#).count(), 1);
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn the_kubernetes_package_satisfies_a_package_of_crds() {
    let space = with_toys("python");
    space.run(&["build", "kubernetes:builtin", "--include", "core/v1/Secret", "--out", "kubernetes"]).succeeds();
    space.write("requirements.in", "./sdk/python\n./kubernetes/python\n");
    let python = tool("python/bin/python");
    let args = ["pip", "compile", "--python", python.to_str().unwrap(), "--no-annotate", "requirements.in"];
    let resolved = run_in(&space, python_tool("uv"), &args).succeeds().stdout;
    assert!(resolved.contains("./kubernetes/python") && !resolved.contains("pulumi-kubernetes=="), "{resolved}");
}
