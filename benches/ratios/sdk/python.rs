//! Importing and checking a Python program that uses the SDK of the nine specs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{CHECKS, add_checker};
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target};
use crate::workloads::Bench;

const DEPLOYMENT: &str = r#"import pulumi_kubernetes as k8s

k8s.apps.v1.Deployment(
    "web",
    spec={"selector": {}, "template": {"spec": {"containers": [{"name": "web", "imagee": "nginx"}]}}},
)
"#;

/// What each checker must read for any Pulumi program.
pub const BARE_PYTHON: &str = "import pulumi\n\npulumi.CustomResource(\"a:b:C\", \"web\")\n";

/// What mypy must say of [`DEPLOYMENT`], by itself and with the SDK's plugin.
const REFUSES_THE_CALL: &str = r#"deployment.py:3: error: No overload variant of "Deployment""#;
const NAMES_THE_KEY: &str = r#"deployment.py:5: error: Extra key "imagee" for TypedDict "ContainerArgsDict""#;

/// Prints the milliseconds until the classes are at hand, and until the first resource is registered.
const IMPORT: &str = r#"import time
import pulumi

class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args): return args.name, args.inputs
    def call(self, args): return {}, None

pulumi.runtime.set_mocks(Mocks())
started = time.perf_counter()
import pulumi_kubernetes as k8s
deployment, service = k8s.apps.v1.Deployment, k8s.core.v1.Service
print((time.perf_counter() - started) * 1000)
spec = {"selector": {}, "template": {"spec": {"containers": [{"name": "web", "image": "nginx"}]}}}
pulumi.runtime.test(lambda: deployment("web", spec=spec).spec.apply(lambda spec: spec.template.spec.containers[0].image))()
print((time.perf_counter() - started) * 1000)
"#;

pub fn costs(bench: &Bench, bin: &Path, report: &mut Report) {
    bench.cold(&bench.nine_specs(), "python");
    let folder = bench.vacant("program");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("deployment.py"), DEPLOYMENT).unwrap();
    fs::write(folder.join("bare.py"), BARE_PYTHON).unwrap();
    let tool = |name: &str, ours: bool| {
        let mut command = Command::new(bin.join(name));
        command.current_dir(&folder).env_remove("PYTHONDONTWRITEBYTECODE").env("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1");
        command.env("PYTHONPATH", if ours { bench.path("sdk/python") } else { PathBuf::new() });
        command
    };

    let import = |ours| measure::run(tool("python", ours).args(["-c", IMPORT]), 0);
    // The first run writes the bytecode.
    let (ours, theirs): (Vec<Run>, Vec<Run>) = (0..16).map(|_| (import(true), import(false))).skip(1).unzip();
    for (line, measure) in ["Python: import two kinds", "Python: up to the first resource"].into_iter().enumerate() {
        let figure = |runs: &[Run]| {
            Figure::of("ms", runs.iter().map(|run| run.output.lines().nth(line).unwrap().parse().unwrap()))
        };
        report.add(measure, figure(&ours), "the published 4.20.0", figure(&theirs), Target::BetterBy(3.0));
    }

    let python = bin.join("python");
    let checkers =
        [("mypy", ["--cache-dir", "/dev/null"], 1.0), ("pyright", ["--pythonpath", python.to_str().unwrap()], 2.0)];
    for (checker, options, target) in checkers {
        let check =
            |ours, file| measure::run_for(Duration::from_secs(200), tool(checker, ours).args(options).arg(file));
        let rounds = (0..CHECKS).map(|_| {
            let runs = [check(true, "deployment.py"), check(false, "deployment.py"), check(false, "bare.py")];
            let [ours, theirs, bare] = &runs;
            assert!(ours.code == Some(1) && ours.output.contains("deployment.py:"), "{}", ours.output);
            assert!(theirs.code.is_some() && bare.code == Some(0), "{}\n{}", theirs.output, bare.output);
            runs
        });
        add_checker(report, checker, "a misspelt key", "the published 4.20.0", target, &rounds.collect::<Vec<_>>());
    }
    fs::write(folder.join("plugin.ini"), "[mypy]\nplugins = pulumi_kubernetes._mypy\n").unwrap();
    mypy_against_pulumi_alone(&|| tool("mypy", true), report);
}

fn mypy_against_pulumi_alone(mypy: &dyn Fn() -> Command, report: &mut Report) {
    let cases = [
        ("mypy: a misspelt key, which it does not name", "--config-file=", REFUSES_THE_CALL),
        ("mypy: a misspelt key, which the plugin names", "--config-file=plugin.ini", NAMES_THE_KEY),
    ];
    let rounds = (0..CHECKS).map(|_| {
        let ours = cases.map(|(_, config, message)| {
            let run = measure::run(mypy().args(["--cache-dir=/dev/null", config, "deployment.py"]), 1);
            assert!(run.output.contains(message) && run.output.contains("Found 1 error"), "{}", run.output);
            run
        });
        (ours, measure::run(mypy().args(["--cache-dir=/dev/null", "--config-file=", "bare.py"]), 0))
    });
    let (ours, bare): (Vec<[Run; 2]>, Vec<Run>) = rounds.unzip();
    for (case, (measure, ..)) in cases.into_iter().enumerate() {
        let ours = Figure::of("ms", ours.iter().map(|runs| runs[case].milliseconds));
        report.add(measure, ours, "Pulumi alone", Figure::time(&bare), Target::AtMost(2.5));
    }
}
