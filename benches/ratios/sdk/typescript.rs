//! `tsc --noEmit` of a program with one resource.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{CHECKS, add_checker};
use crate::Options;
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target};
use crate::workloads::Bench;

const TSC: &str = "node_modules/.bin/tsc";

/// What the compiler must read for any Pulumi program.
const BARE: &str = "import * as pulumi from \"@pulumi/pulumi\";\npulumi.output(\"web\");\n";

/// The second resource makes a run fail unless the compiler has found the SDK's types.
const RULES: &str = r#"
const rule = new PrometheusRule("web", {
    metadata: { labels: { team: "web" } },
    spec: { groups: [{ name: "web", rules: [{ alert: "Down", expr: "up == 0" }] }] },
});
export const name = rule.metadata.name;
// @ts-expect-error
new PrometheusRule("typo", { spec: { groups: [{ name: "web", rules: [{ alertt: "Down", expr: "up == 0" }] }] } });
"#;

pub fn costs(bench: &Bench, options: &Options, node: &Path, report: &mut Report) {
    symlink(node.join("node_modules"), bench.path("node_modules")).unwrap();
    deployment(bench, report);
    one_custom_kind(bench, options, report);
    fs::remove_file(bench.path("node_modules")).unwrap();
}

fn deployment(bench: &Bench, report: &mut Report) {
    bench.cold(&bench.nine_specs(), "nodejs");
    let program = |package: &str| {
        let spec = "{ selector: {}, template: { spec: { containers: [{ name: \"web\", image: \"nginx\" }] } } }";
        format!("import * as k8s from \"{package}\";\nnew k8s.apps.v1.Deployment(\"web\", {{ spec: {spec} }});\n")
    };
    let check = |program: String| {
        fs::write(bench.path("program.ts"), program).unwrap();
        let options = "--strict --noEmit --skipLibCheck --target es2020 --lib es2020 --types node --module commonjs";
        let mut tsc = Command::new(bench.path(TSC));
        measure::run(tsc.args(options.split(' ')).arg("program.ts").current_dir(bench.path("")), 0)
    };
    let round = |_| [program("./sdk/nodejs"), program("@pulumi/kubernetes"), BARE.into()].map(check);
    add_checker(
        report,
        "tsc",
        "a Deployment",
        "`@pulumi/kubernetes`",
        2.0,
        &(0..CHECKS).map(round).collect::<Vec<_>>(),
    );
}

/// A PrometheusRule, from packages that are linked into the project as `npm install FOLDER` does.
fn one_custom_kind(bench: &Bench, options: &Options, report: &mut Report) {
    let Some(operator) = bench.operator("prometheus-operator") else {
        return report.not_run("tsc: a PrometheusRule", "it needs the corpus");
    };
    let project = bench.vacant("project");
    let packages = project.join("node_modules/@pulumi");
    fs::create_dir_all(&packages).unwrap();
    bench.cold(&operator, "nodejs");
    symlink(bench.path("sdk/nodejs"), packages.join("crds")).unwrap();

    let from_root = |package: &str| {
        format!("{BARE}import * as crds from \"{package}\";\nconst {{ PrometheusRule }} = crds.monitoring.v1;\n{RULES}")
    };
    let from_module = format!("{BARE}import {{ PrometheusRule }} from \"@pulumi/crds/monitoring/v1\";\n{RULES}");
    let mut programs = vec![BARE.into(), from_root("@pulumi/crds"), from_module];
    if let Some(crd2pulumi) = &options.crd2pulumi {
        measure::run(Command::new(crd2pulumi).arg("--nodejsPath").arg(bench.vacant("peer")).args(operator.files()), 0);
        symlink(bench.path("peer"), packages.join("peer")).unwrap();
        programs.push(from_root("@pulumi/peer"));
    }

    for (skips_declarations, setting) in [(false, ""), (true, ", with `skipLibCheck`")] {
        fs::write(project.join("tsconfig.json"), tsconfig(skips_declarations)).unwrap();
        let check = |program: &String| {
            fs::write(project.join("index.ts"), program).unwrap();
            measure::run(Command::new(bench.path(TSC)).arg("--noEmit").current_dir(&project), 0)
        };
        let rounds: Vec<Vec<Run>> = (0..CHECKS).map(|_| programs.iter().map(check).collect()).collect();
        let time = |program: usize| Figure::of("ms", rounds.iter().map(|runs| runs[program].milliseconds));
        let (bare, of_root, of_module) = (time(0), time(1), time(2));
        let measure = |path: &str| format!("tsc: a PrometheusRule from {path}{setting}");
        report.add(&measure("the root"), of_root, "Pulumi alone", bare, Target::AtMost(1.2));
        report.add(&measure("its module"), of_module, "Pulumi alone", bare, Target::AtMost(1.2));
        match options.crd2pulumi {
            Some(_) => report.add(&measure("the root"), of_root, "crd2pulumi", time(3), Target::BetterBy(1.0)),
            None => report.not_run(&measure("crd2pulumi's SDK"), "it needs --crd2pulumi"),
        }
    }
}

/// The settings of `pulumi new kubernetes-typescript`, which do not have `skipLibCheck`.
fn tsconfig(skips_declarations: bool) -> String {
    let options = json!({
        "strict": true,
        "outDir": "bin",
        "target": "es2020",
        "module": "nodenext",
        "moduleResolution": "nodenext",
        "sourceMap": true,
        "experimentalDecorators": true,
        "pretty": true,
        "noFallthroughCasesInSwitch": true,
        "noImplicitReturns": true,
        "forceConsistentCasingInFileNames": true,
        "skipLibCheck": skips_declarations,
    });
    json!({"compilerOptions": options, "files": ["index.ts"]}).to_string()
}
