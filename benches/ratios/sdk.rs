//! What the generated code costs its users, beside the published packages. It takes its tools from `scripts/test`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Options;
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target::BetterBy};
use crate::workloads::Bench;

const DEPLOYMENT: &str = r#"import pulumi_kubernetes as k8s

k8s.apps.v1.Deployment(
    "web",
    spec={"selector": {}, "template": {"spec": {"containers": [{"name": "web", "imagee": "nginx"}]}}},
)
"#;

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

pub fn costs(bench: &Bench, _: &Options, report: &mut Report) {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools");
    let tools = std::env::var_os("K8SGEN_TOOLS").map_or(default, PathBuf::from);
    if !tools.join("python").exists() || !tools.join("node").exists() {
        return report.not_run("the SDK's own costs", "run scripts/test first, which installs the tools");
    }
    python(bench, &tools.join("python/bin"), report);
    typescript(bench, &tools.join("node"), report);
}

fn python(bench: &Bench, bin: &Path, report: &mut Report) {
    bench.cold(&bench.nine_specs(), "python");
    let folder = bench.vacant("program");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("deployment.py"), DEPLOYMENT).unwrap();
    let tool = |name: &str, ours: bool| {
        let mut command = Command::new(bin.join(name));
        command.current_dir(&folder).env_remove("PYTHONDONTWRITEBYTECODE").env("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1");
        command.env("PYTHONPATH", if ours { bench.path("sdk/python") } else { PathBuf::new() });
        command
    };

    // The first run writes the bytecode.
    let imports =
        |ours| (0..10).map(|_| measure::run(tool("python", ours).args(["-c", IMPORT]), 0)).skip(1).collect::<Vec<_>>();
    let [ours, theirs] = [true, false].map(imports);
    for (line, measure) in ["Python: import two kinds", "Python: up to the first resource"].into_iter().enumerate() {
        let figure = |runs: &[Run]| {
            Figure::of("ms", runs.iter().map(|run| run.output.lines().nth(line).unwrap().parse().unwrap()))
        };
        report.add(measure, figure(&ours), "the published 4.20.0", figure(&theirs), BetterBy(3.0));
    }

    let python = bin.join("python");
    let checkers =
        [("mypy", ["--cache-dir", "/dev/null"], 1.0), ("pyright", ["--pythonpath", python.to_str().unwrap()], 2.0)];
    for (checker, options, target) in checkers {
        let check = |ours: bool| {
            let run = measure::run_for(
                std::time::Duration::from_secs(200),
                tool(checker, ours).args(options).arg("deployment.py"),
            );
            assert!(
                run.code.is_some() && (!ours || run.output.contains("deployment.py:") && run.code == Some(1)),
                "{}",
                run.output
            );
            run
        };
        let (ours, theirs): (Vec<Run>, Vec<Run>) = (0..3).map(|_| (check(true), check(false))).unzip();
        let measure = format!("{checker}: a misspelt key");
        report.add(&measure, Figure::time(&ours), "the published 4.20.0", Figure::time(&theirs), BetterBy(target));
    }
}

fn typescript(bench: &Bench, node: &Path, report: &mut Report) {
    bench.cold(&bench.nine_specs(), "nodejs");
    std::os::unix::fs::symlink(node.join("node_modules"), bench.path("node_modules")).unwrap();
    let check = |package: &str| {
        let spec = "{ selector: {}, template: { spec: { containers: [{ name: \"web\", image: \"nginx\" }] } } }";
        let program =
            format!("import * as k8s from \"{package}\";\nnew k8s.apps.v1.Deployment(\"web\", {{ spec: {spec} }});\n");
        fs::write(bench.path("program.ts"), program).unwrap();
        let mut tsc = Command::new(node.join("node_modules/.bin/tsc"));
        tsc.args([
            "--strict",
            "--noEmit",
            "--skipLibCheck",
            "--target",
            "es2020",
            "--lib",
            "es2020",
            "--types",
            "node",
            "--module",
            "commonjs",
            "program.ts",
        ]);
        measure::run(tsc.current_dir(bench.path("")), 0)
    };
    let (ours, theirs): (Vec<Run>, Vec<Run>) =
        (0..3).map(|_| (check("./sdk/nodejs"), check("@pulumi/kubernetes"))).unzip();
    report.add("tsc: a Deployment", Figure::time(&ours), "`@pulumi/kubernetes`", Figure::time(&theirs), BetterBy(2.0));
    fs::remove_file(bench.path("node_modules")).unwrap();
}
