//! What the generated code costs its users, beside the published packages. It takes its tools from `scripts/test`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::Options;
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
const BARE_TYPESCRIPT: &str = "import * as pulumi from \"@pulumi/pulumi\";\npulumi.output(\"web\");\n";

const CHECKS: usize = 5;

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
    let Some(tools) = installed_tools("the SDK's own costs", report) else { return };
    python(bench, &tools.join("python/bin"), report);
    typescript(bench, &tools.join("node"), report);
}

/// The folder that `scripts/test` has filled. Without it, `measure` is reported as not run.
pub fn installed_tools(measure: &str, report: &mut Report) -> Option<PathBuf> {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools");
    let tools = std::env::var_os("K8SGEN_TOOLS").map_or(default, PathBuf::from);
    if !tools.join("python").exists() || !tools.join("node").exists() {
        report.not_run(measure, "run scripts/test first, which installs the tools");
        return None;
    }
    Some(tools)
}

fn python(bench: &Bench, bin: &Path, report: &mut Report) {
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
}

/// Each round has a run on our SDK, one on theirs, and one on Pulumi alone.
fn add_checker(report: &mut Report, checker: &str, task: &str, against: &str, target: f64, rounds: &[[Run; 3]]) {
    let [ours, theirs, bare] =
        [0, 1, 2].map(|side| Figure::of("ms", rounds.iter().map(|runs| runs[side].milliseconds)));
    report.add(&format!("{checker}: {task}"), ours, against, theirs, Target::BetterBy(target));
    report.add(&format!("{checker}: Pulumi without any SDK"), bare, against, theirs, Target::Ceiling);
}

fn typescript(bench: &Bench, node: &Path, report: &mut Report) {
    bench.cold(&bench.nine_specs(), "nodejs");
    std::os::unix::fs::symlink(node.join("node_modules"), bench.path("node_modules")).unwrap();
    let deployment = |package: &str| {
        let spec = "{ selector: {}, template: { spec: { containers: [{ name: \"web\", image: \"nginx\" }] } } }";
        format!("import * as k8s from \"{package}\";\nnew k8s.apps.v1.Deployment(\"web\", {{ spec: {spec} }});\n")
    };
    let check = |program: String| {
        fs::write(bench.path("program.ts"), program).unwrap();
        let options = "--strict --noEmit --skipLibCheck --target es2020 --lib es2020 --types node --module commonjs";
        let mut tsc = Command::new(node.join("node_modules/.bin/tsc"));
        measure::run(tsc.args(options.split(' ')).arg("program.ts").current_dir(bench.path("")), 0)
    };
    let round = |_| [deployment("./sdk/nodejs"), deployment("@pulumi/kubernetes"), BARE_TYPESCRIPT.into()].map(check);
    add_checker(
        report,
        "tsc",
        "a Deployment",
        "`@pulumi/kubernetes`",
        2.0,
        &(0..CHECKS).map(round).collect::<Vec<_>>(),
    );
    fs::remove_file(bench.path("node_modules")).unwrap();
}
