//! What it costs to type the values of real Helm charts, and to check a program against them.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target};
use crate::workloads::{Bench, Workload};
use crate::{Options, peers, sdk};

const LARGEST: &str = "kube-prometheus-stack";
const WITH_SCHEMAS: [&str; 3] = ["cert-manager", "opentelemetry-collector", "traefik"];
const BUDGET_MILLISECONDS: f64 = 100.0;

const MISSPELT: &str = r#"from pulumi_crds.charts import kube_prometheus_stack

kube_prometheus_stack.Chart("monitoring", chart=".", values={"prometheus": {"prometheusSpec": {"replicaz": 2}}})
"#;

pub fn costs(bench: &Bench, options: &Options, report: &mut Report) {
    let Some(charts) = options.charts.clone().or_else(|| Some(bench.corpus.as_ref()?.join("charts"))) else {
        return report.not_run("the values of charts", "it needs the corpus or --charts");
    };
    let path = |name: &str| charts.join(name).canonicalize().unwrap();
    for language in peers::LANGUAGES {
        let runs = bench.cold_runs(&workload(&path(LARGEST)), language, 11);
        let budget = Figure::of("ms", [BUDGET_MILLISECONDS]);
        report.add(
            &format!("cold: {LARGEST}, {language}"),
            Figure::time(&runs),
            "its budget",
            budget,
            Target::AtMost(1.0),
        );
    }
    for (name, language) in WITH_SCHEMAS.into_iter().flat_map(|name| peers::LANGUAGES.map(|language| (name, language)))
    {
        against_cdk8s(bench, options, &path(name), language, report);
    }
    mypy(bench, &path(LARGEST), report);
}

fn workload(chart: &Path) -> Workload {
    let name = chart.file_name().unwrap().to_string_lossy().into();
    Workload { name, sources: vec![format!("--chart=helm:{}", chart.display()).into()] }
}

fn against_cdk8s(bench: &Bench, options: &Options, chart: &Path, language: &str, report: &mut Report) {
    let workload = workload(chart);
    let case = format!("cold: the chart {}, {language}", workload.name);
    let ours = Figure::time(&bench.cold_runs(&workload, language, 11));
    let Some(binary) = &options.cdk8s else {
        return report.not_run(&case, &format!("no --cdk8s; k8sgen takes {ours}"));
    };
    let import = || peers::cdk8s_import(binary, bench, &format!("helm:{}", chart.display()), language);
    let theirs = peers::repeat(|| measure::run_for(peers::UNTIL_THE_END, &mut import()));
    match theirs[0].code {
        Some(code) if code != 0 || measure::survey(&bench.path("peer")).0 == 0 => {
            report.not_run(&case, &format!("cdk8s fails on it; k8sgen takes {ours}"));
        }
        code => report.add_bound(&case, ours, "cdk8s", Figure::time(&theirs), Target::BetterBy(50.0), code.is_none()),
    }
}

fn mypy(bench: &Bench, chart: &Path, report: &mut Report) {
    let measure = format!("mypy: a misspelt value of {LARGEST}");
    let Some(tools) = sdk::installed_tools(&measure, report) else { return };
    bench.cold(&workload(chart), "python");
    let check = |program: &str| {
        fs::write(bench.path("program.py"), program).unwrap();
        let mut mypy = Command::new(tools.join("python/bin/mypy"));
        mypy.args(["--cache-dir", "/dev/null", "program.py"]).current_dir(bench.path(""));
        measure::run_for(Duration::from_secs(200), mypy.env("PYTHONPATH", bench.path("sdk/python")))
    };
    let (ours, bare): (Vec<Run>, Vec<Run>) = (0..5).map(|_| (check(MISSPELT), check(sdk::BARE_PYTHON))).unzip();
    assert!(ours.iter().all(|run| run.code == Some(1) && run.output.contains("program.py:3:")), "{}", ours[0].output);
    assert!(bare.iter().all(|run| run.code == Some(0)), "{}", bare[0].output);
    report.add(&measure, Figure::time(&ours), "Pulumi alone", Figure::time(&bare), Target::AtMost(2.0));
}
