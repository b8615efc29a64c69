//! Builds in a new process, against the floors that the file system sets, and against each other.

use std::fs;
use std::process::Command;

use crate::Options;
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target::AtMost};
use crate::workloads::{Bench, Workload, with_field};

pub fn against_floors(bench: &Bench, _: &Options, report: &mut Report) {
    let specs = bench.nine_specs();
    let cold_then_copy = |_| {
        let cold = bench.cold(&specs, "python").0;
        let copy = measure::run(Command::new("cp").arg("-r").arg(bench.path("sdk")).arg(bench.vacant("copy")), 0);
        assert_eq!(measure::survey(&bench.path("copy")), measure::survey(&bench.path("sdk")));
        (cold, copy)
    };
    let (cold, copies): (Vec<Run>, Vec<Run>) = (0..11).map(cold_then_copy).unzip();
    let cold = Figure::time(&cold);
    report.add(&format!("cold: {}", specs.name), cold, "`cp -r` of its output", Figure::time(&copies), AtMost(4.0));
    let idle: Vec<Run> = (0..21).map(|_| nothing_to_do(bench, &specs)).collect();
    report.add(&format!("nothing to do: {}", specs.name), Figure::time(&idle), "cold", cold, AtMost(0.1));

    diff(bench, report);

    let large = bench.large();
    let cold = Figure::time(&bench.cold_runs(&large, "python", 5));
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
