//! Cold builds beside crd2pulumi and `cdk8s import`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::Options;
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target::BetterBy};
use crate::workloads::{Bench, Workload};

pub const LANGUAGES: [&str; 3] = ["python", "nodejs", "go"];

/// On the largest set a peer is stopped once it has taken this many times as long as k8sgen. On the others it runs to
/// its end.
const PATIENCE: f64 = 110.0;
pub const UNTIL_THE_END: Duration = Duration::from_secs(1800);

type Peer = fn(&Path, &Bench, &Workload, &str) -> Command;

fn crd2pulumi(binary: &Path, bench: &Bench, workload: &Workload, language: &str) -> Command {
    let mut command = Command::new(binary);
    command.arg(format!("--{language}Path")).arg(bench.vacant("peer")).args(workload.files());
    command
}

/// cdk8s takes one file, so the CRDs are joined first.
fn cdk8s(binary: &Path, bench: &Bench, workload: &Workload, language: &str) -> Command {
    let mut joined = File::create(bench.path("joined.yaml")).unwrap();
    for file in workload.files() {
        joined.write_all(b"\n---\n").unwrap();
        std::io::copy(&mut File::open(file).unwrap(), &mut joined).unwrap();
    }
    cdk8s_import(binary, bench, "joined.yaml", language)
}

pub fn cdk8s_import(binary: &Path, bench: &Bench, source: &str, language: &str) -> Command {
    fs::write(bench.path("go.mod"), "module example.com/bench\n").unwrap();
    let language = if language == "nodejs" { "typescript" } else { language };
    let mut command = Command::new(binary);
    command.args(["import", source, "--no-check-upgrade", "--no-save", "--language", language, "--output"]);
    command.arg(bench.vacant("peer")).current_dir(bench.path("")).env("TMPDIR", bench.path(""));
    command
}

pub fn cold_builds(bench: &Bench, options: &Options, report: &mut Report) {
    let operators =
        ["cert-manager", "prometheus-operator", "argo-workflows"].iter().filter_map(|name| bench.operator(name));
    let workloads: Vec<Workload> = operators.chain([bench.large()]).collect();
    let peers: [(&str, _, Peer, f64); 2] =
        [("crd2pulumi", &options.crd2pulumi, crd2pulumi, 100.0), ("cdk8s", &options.cdk8s, cdk8s, 50.0)];
    for (workload, language) in workloads.iter().flat_map(|workload| LANGUAGES.map(|language| (workload, language))) {
        let case = format!("{}, {language}", workload.name);
        let is_large = workload.files().len() > 100;
        let ours = bench.cold_runs(workload, language, if is_large { 3 } else { 11 });
        let (time, memory) = (Figure::time(&ours), Figure::memory(&ours));
        let patience = if is_large { Duration::from_secs_f64(time.median * PATIENCE / 1000.0) } else { UNTIL_THE_END };
        for (name, binary, command, times) in peers {
            let run = |binary| repeat(|| measure::run_for(patience, &mut command(binary, bench, workload, language)));
            let Some(theirs) = binary.as_deref().map(run) else {
                report.not_run(&format!("cold: {case}"), &format!("no --{name}; k8sgen takes {time}"));
                continue;
            };
            let was_stopped = theirs[0].code.is_none();
            if !was_stopped && (theirs[0].code != Some(0) || measure::survey(&bench.path("peer")).0 == 0) {
                report.not_run(&format!("cold: {case}"), &format!("{name} fails on it; k8sgen takes {time}"));
                continue;
            }
            report.add_bound(&format!("cold: {case}"), time, name, Figure::time(&theirs), BetterBy(times), was_stopped);
            report.add_bound(
                &format!("memory: {case}"),
                memory,
                name,
                Figure::memory(&theirs),
                BetterBy(4.0),
                was_stopped,
            );
        }
    }
}

/// Runs a peer up to five times, while the runs have taken under three seconds.
pub fn repeat(run: impl Fn() -> Run) -> Vec<Run> {
    let mut runs = vec![run()];
    while runs.len() < 5 && runs.iter().map(|run| run.milliseconds).sum::<f64>() < 3000.0 {
        runs.push(run());
    }
    runs
}

pub fn bytes(bench: &Bench, options: &Options, report: &mut Report) {
    let Some((corpus, binary)) = bench.corpus.as_ref().zip(options.crd2pulumi.as_ref()) else {
        return report.not_run("bytes generated", "it needs the corpus and --crd2pulumi");
    };
    let names =
        fs::read_dir(corpus.join("crds")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    // crd2pulumi does not read the old version of the CRD format that the legacy sets have.
    let sets: Vec<Workload> =
        names.filter(|name| !name.starts_with("legacy-")).filter_map(|name| bench.operator(&name)).collect();
    for language in LANGUAGES {
        let (mut ours, mut theirs) = (0, 0);
        for set in &sets {
            bench.cold(set, language);
            measure::run(&mut crd2pulumi(binary, bench, set, language), 0);
            ours += measure::survey(&bench.path("sdk")).1;
            theirs += measure::survey(&bench.path("peer")).1;
        }
        let [ours, theirs] = [ours, theirs].map(Figure::megabytes);
        report.add(&format!("bytes: {} sets, {language}", sets.len()), ours, "crd2pulumi", theirs, BetterBy(3.0));
    }
}
