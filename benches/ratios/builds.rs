//! Builds in a new process, against the floors that the file system sets, and against each other.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use crate::Options;
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target::AtMost};
use crate::workloads::{ALL_LANGUAGES, Bench, Workload, with_field};

pub fn against_floors(bench: &Bench, _: &Options, report: &mut Report) {
    start(bench, report);
    bytes_rewritten(bench, report);

    let specs = bench.nine_specs();
    let cold = against_copy(bench, &specs, "python", report);
    let idle: Vec<Run> = (0..21).map(|_| nothing_to_do(bench, &specs)).collect();
    report.add(&format!("nothing to do: {}", specs.name), Figure::time(&idle), "cold", cold, AtMost(0.1));

    diff(bench, report);

    let large = bench.large();
    // Python comes last, since the rows that follow use its SDK.
    let [.., cold] = ["go", "nodejs", "python"].map(|language| against_copy(bench, &large, language, report));
    let mut find = Command::new("find");
    find.args(&large.sources).arg(bench.path("sdk")).args(["-size", "+0"]);
    let (idle, finds): (Vec<Run>, Vec<Run>) =
        (0..21).map(|_| (nothing_to_do(bench, &large), measure::run(&mut find, 0))).unzip();
    report.add(
        &format!("nothing to do: {}", large.name),
        Figure::time(&idle),
        "`find -size +0`",
        Figure::time(&finds),
        AtMost(2.0),
    );

    let edit = |file| {
        fs::write(&file, with_field(&fs::read_to_string(&file).unwrap(), "colour")).unwrap();
        let (run, event) = bench.build(&large, "python");
        assert!(event["queries"]["parse"] == 1 && event["written"].as_u64() >= Some(2), "{event}");
        run
    };
    let edits: Vec<Run> = large.sample(21).into_iter().map(edit).collect();
    let edited = measure::survey(&bench.path("sdk")).2;
    assert_eq!(edited, bench.cold(&large, "python").1);
    report.add(&format!("one edit, new process: {}", large.name), Figure::time(&edits), "cold", cold, AtMost(0.1));
}

/// What every run pays before it does any work.
fn start(bench: &Bench, report: &mut Report) {
    let version = || measure::run(Command::new(&bench.binary).arg("--version"), 0);
    assert!(version().output.starts_with("k8sgen "));
    let (ours, theirs): (Vec<Run>, Vec<Run>) =
        (0..301).map(|_| (version(), measure::run(&mut Command::new("true"), 0))).unzip();
    report.add("`--version`", Figure::time(&ours), "`true`", Figure::time(&theirs), AtMost(1.5));
}

/// The generated files that one new field of a small kind replaces, in a module with large kinds.
fn bytes_rewritten(bench: &Bench, report: &mut Report) {
    let Some(operator) = bench.operator("prometheus-operator") else {
        return report.not_run("bytes rewritten", "it needs the corpus");
    };
    for language in ALL_LANGUAGES {
        let copy = bench.editable_copy(&operator);
        let rules = copy.sources[0].join("monitoring.coreos.com_prometheusrules.yaml");
        bench.cold(&copy, language);
        let before = sizes_by_inode(&bench.path("sdk"));
        fs::write(&rules, with_field(&fs::read_to_string(&rules).unwrap(), "colour")).unwrap();
        let event = bench.build(&copy, language).1;

        let mut new = sizes_by_inode(&bench.path("sdk"));
        new.retain(|inode, _| !before.contains_key(inode));
        assert!(!new.is_empty() && event["written"] == new.len(), "{event}");
        let [ours, budget] = [new.values().sum(), 150_000].map(|bytes: u64| Figure::of("kB", [bytes as f64 / 1e3]));
        let measure = format!("rewritten by a new field of PrometheusRule: {language}");
        report.add(&measure, ours, "its budget", budget, AtMost(1.0));
    }
}

/// The generated files of an SDK, which leaves out its manifest and its lock.
fn sizes_by_inode(sdk: &Path) -> BTreeMap<u64, u64> {
    let entries = walkdir::WalkDir::new(sdk).min_depth(2).into_iter().flatten();
    let files = entries.map(|entry| entry.metadata().unwrap()).filter(fs::Metadata::is_file);
    files.map(|file| (file.ino(), file.len())).collect()
}

/// Returns the time of the cold build.
fn against_copy(bench: &Bench, workload: &Workload, language: &str, report: &mut Report) -> Figure {
    let cold_then_copy = |_| {
        let (cold, digest) = bench.cold(workload, language);
        let copy = measure::run(Command::new("cp").arg("-r").arg(bench.path("sdk")).arg(bench.vacant("copy")), 0);
        assert_eq!(measure::survey(&bench.path("copy")).2, digest);
        (cold, copy)
    };
    let (cold, copies): (Vec<Run>, Vec<Run>) = (0..9).map(cold_then_copy).unzip();
    let (measure, cold) = (format!("cold: {}, {language}", workload.name), Figure::time(&cold));
    report.add(&measure, cold, "`cp -r` of its output", Figure::time(&copies), AtMost(3.0));
    cold
}

pub fn nothing_to_do(bench: &Bench, workload: &Workload) -> Run {
    let (run, event) = bench.build(workload, "python");
    assert!(event["written"] == 0 && event["queries"]["parse"] == 0 && event["unchanged"] != 0, "{event}");
    run
}

fn diff(bench: &Bench, report: &mut Report) {
    let (old, new) = (bench.specs(&[31]), bench.specs(&[32]));
    let mut diff = Command::new(&bench.binary);
    diff.args(["diff", "--no-cache"]).args(&old.sources).args(&new.sources);
    let breaks = i32::from(old.sources != new.sources);
    let (diffs, cold): (Vec<Run>, Vec<Run>) =
        (0..11).map(|_| (measure::run(&mut diff, breaks), bench.cold(&new, "python").0)).unzip();
    let measure = format!("diff: {} and {}", old.name, new.name);
    report.add(&measure, Figure::time(&diffs), "cold build of the second", Figure::time(&cold), AtMost(1.0));
}
