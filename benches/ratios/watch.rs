//! From saving a CRD to the fresh file, under `watch`, and the memory that the watcher takes.

use std::fs;
use std::process::Command;

use crate::Options;
use crate::measure::{self, Figure};
use crate::report::{Report, Target::AtMost};
use crate::saves::{Editor, Watched};
use crate::workloads::{ALL_LANGUAGES, Bench, LARGE, Workload, with_field};

pub fn latency(bench: &Bench, _: &Options, report: &mut Report) {
    let large = bench.large();
    for language in ALL_LANGUAGES {
        let watched = against_ten(bench, &large, language, 1.2, report);
        add_memory(&format!("{}, {language}", large.name), &watched, &large, report);
        if language == "python" {
            let [slow, median] = [0.99, 0.5].map(|share| Figure::of("ms", [watched.percentile(share)]));
            report.add("its 99th percentile", slow, "its median", median, AtMost(3.0));
            in_one_file(bench, &large, watched.time(), report);
        }
    }
    against_ten(bench, &bench.made_up(10 * LARGE), "python", 2.0, report);

    if bench.corpus.is_some() {
        let specs = bench.nine_specs();
        let cold = Figure::time(&bench.cold_runs(&specs, "python", 5));
        let saves = Editor::new(bench, specs.sources[8..].into(), with_rule_field).watch(&specs, "python");
        report.add(&format!("save to fresh file: {}", specs.name), saves.time(), "cold", cold, AtMost(1.0));
    }
}

/// Edits ten of the CRDs, first on their own and then among all.
fn against_ten(bench: &Bench, all: &Workload, language: &str, most: f64, report: &mut Report) -> Watched {
    let (ten, folder) = (all.sample(10), bench.vacant("ten"));
    fs::create_dir(&folder).unwrap();
    ten.iter().for_each(|file| _ = fs::copy(file, folder.join(file.file_name().unwrap())).unwrap());
    let alone = Workload { name: "10 of them".into(), sources: vec![folder] };

    let few = Editor::new(bench, alone.files(), with_field).watch(&alone, language);
    let many = Editor::new(bench, ten, with_field).watch(all, language);
    let measure = format!("save to fresh file: {}, {language}", all.name);
    report.add(&measure, many.time(), &alone.name, few.time(), AtMost(most));
    many
}

/// `in_own_file` is the time of the same edits with a file for each CRD.
fn in_one_file(bench: &Bench, apart: &Workload, in_own_file: Figure, report: &mut Report) {
    let path = bench.path("install.yaml");
    let joined = Workload { name: format!("{} in one file", apart.name), sources: vec![path.clone()] };
    let watched =
        Editor::new(bench, apart.sample(10), with_field).joining(apart.files(), &path).watch(&joined, "python");

    let checksums = (0..21).map(|_| measure::run(Command::new("cksum").arg(&path), 0).milliseconds);
    let floor = Figure::of("ms", checksums.map(|checksum| checksum + in_own_file.median));
    let measure = format!("save to fresh file: {}", joined.name);
    report.add(&measure, watched.time(), "in its own file, plus `cksum` of all", floor, AtMost(3.0));
    add_memory(&joined.name, &watched, &joined, report);
}

fn add_memory(case: &str, watched: &Watched, workload: &Workload, report: &mut Report) {
    let measure = format!("peak memory: {case}");
    let Some(peak) = watched.peak_bytes else { return report.not_run(&measure, "it needs Linux") };
    let input = workload.files().iter().map(|file| file.metadata().unwrap().len()).sum();
    report.add(&measure, Figure::megabytes(peak), "the input", Figure::megabytes(input), AtMost(1.5));
}

fn with_rule_field(spec: &str, name: &str) -> String {
    let (rule, properties) = (spec.find("\"io.k8s.api.rbac.v1.PolicyRule\": {").unwrap(), "\"properties\": {");
    let at = rule + spec[rule..].find(properties).unwrap() + properties.len();
    format!("{}\"{name}\": {{\"type\": \"string\"}},{}", &spec[..at], &spec[at..])
}
