//! Validation with a warm cache, against a build with nothing to do and against kubeconform.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use crate::Options;
use crate::builds::nothing_to_do;
use crate::measure::{self, Figure, Run};
use crate::report::Report;
use crate::report::Target::{AtMost, BetterBy};
use crate::workloads::{Bench, Workload};

const MANY: usize = 10_000;

pub fn costs(bench: &Bench, options: &Options, report: &mut Report) {
    let Some(corpus) = &bench.corpus else { return report.not_run("validate", "it needs the corpus") };
    let large = bench.large();
    bench.cold(&large, "python");
    let of_large = documents(&corpus.join("manifests/provider-upjet-gcp"));
    fs::write(bench.path("one.yaml"), &of_large[0]).unwrap();
    validate(bench, "one.yaml", &large, 1);
    let pair = |_| (validate(bench, "one.yaml", &large, 1), nothing_to_do(bench, &large));
    let (ours, idle): (Vec<Run>, Vec<Run>) = (0..21).map(pair).unzip();
    let measure = format!("validate 1 manifest: {}", large.name);
    report.add(&measure, Figure::time(&ours), "nothing to do", Figure::time(&idle), AtMost(2.0));

    let measure = format!("validate {MANY} manifests");
    let Some(binary) = &options.kubeconform else { return report.not_run(&measure, "no --kubeconform") };
    let (mut all, mut manifests) = (large, of_large);
    let mut operators: Vec<_> =
        fs::read_dir(corpus.join("crds")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    operators.sort();
    // The legacy sets define the same kinds as the current ones.
    for name in operators.iter().filter(|name| !name.to_string_lossy().starts_with("legacy-")) {
        all.sources.push(corpus.join("crds").join(name));
        manifests.extend(documents(&corpus.join("manifests").join(name)));
    }
    all.files().iter().for_each(|crd| write_json_schemas(crd, &bench.path("json-schemas")));

    // Only what both tools accept is measured, so that neither spends time on reports.
    write_files(&bench.vacant("many"), manifests.iter());
    let rejections = [&mut k8sgen(bench, "many", &all), &mut kubeconform(bench, binary)]
        .map(|command| measure::run_for(Duration::from_secs(600), command).output)
        .concat();
    let accepted =
        manifests.iter().enumerate().filter(|(index, _)| !rejections.contains(&format!("many/{index}.yaml")));
    let accepted: Vec<&String> = accepted.map(|(_, manifest)| manifest).collect();
    write_files(&bench.vacant("many"), accepted.iter().copied().cycle().take(MANY));

    let pair = |_| {
        let theirs = measure::run(&mut kubeconform(bench, binary), 0);
        assert!(theirs.output.contains(&format!("Valid: {MANY},")), "{}", theirs.output);
        (validate(bench, "many", &all, MANY), theirs)
    };
    let (ours, theirs): (Vec<Run>, Vec<Run>) = (0..7).map(pair).unzip();
    let measure = format!("{measure}, {} distinct", accepted.len());
    report.add(&measure, Figure::time(&ours), "kubeconform", Figure::time(&theirs), BetterBy(5.0));
}

fn k8sgen(bench: &Bench, path: &str, crds: &Workload) -> Command {
    let mut command = Command::new(&bench.binary);
    command.args(["validate", path, "--json", "--cache-dir", "cache"]).current_dir(bench.path(""));
    crds.sources.iter().for_each(|source| _ = command.arg("--source").arg(source));
    command
}

/// A run that must check `count` objects, and find them valid.
fn validate(bench: &Bench, path: &str, crds: &Workload, count: usize) -> Run {
    let run = measure::run(k8sgen(bench, path, crds).arg("--deny-warnings"), 0);
    assert_eq!(run.output.parse::<Value>().unwrap()["objects"], count);
    run
}

/// With a folder as its only place for schemas, kubeconform downloads none.
fn kubeconform(bench: &Bench, binary: &Path) -> Command {
    let schemas = "json-schemas/{{.Group}}_{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
    let mut command = Command::new(binary);
    command.args(["-strict", "-summary", "-schema-location", schemas, "many"]).current_dir(bench.path(""));
    command
}

/// The text of each object in the files below a folder.
fn documents(folder: &Path) -> Vec<String> {
    let files: Vec<PathBuf> = Workload { name: String::new(), sources: vec![folder.into()] }.files();
    let texts: Vec<String> = files.iter().map(|file| format!("\n{}", fs::read_to_string(file).unwrap())).collect();
    let documents = texts.iter().flat_map(|text| text.split("\n---"));
    documents.filter(|document| document.contains("\nkind:")).map(|document| format!("{document}\n")).collect()
}

fn write_files<'a>(folder: &Path, manifests: impl Iterator<Item = &'a String>) {
    fs::create_dir(folder).unwrap();
    manifests.enumerate().for_each(|(index, text)| fs::write(folder.join(format!("{index}.yaml")), text).unwrap());
}

/// kubeconform reads no CRDs, so it gets a JSON Schema for each of their versions, which forbids unknown fields.
fn write_json_schemas(file: &Path, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    let text = fs::read_to_string(file).unwrap();
    let mut events = Parser::new_from_str(&text).map(|event| event.unwrap().0);
    while let Some(event) = events.next() {
        let Some(mut crd) = value(event, &mut events) else { continue };
        let name = format!("{}_{}", crd["spec"]["group"], crd["spec"]["names"]["kind"]);
        for version in crd.pointer_mut("/spec/versions").and_then(Value::as_array_mut).into_iter().flatten() {
            let mut schema = version["schema"]["openAPIV3Schema"].take();
            schema["properties"].as_object_mut().into_iter().flat_map(|fields| fields.values_mut()).for_each(close);
            let name = format!("{name}_{}.json", version["name"]).replace('"', "").to_lowercase();
            fs::write(folder.join(name), schema.to_string()).unwrap();
        }
    }
}

fn close(schema: &mut Value) {
    if schema.get("properties").is_some() && schema.get("additionalProperties").is_none() {
        schema["additionalProperties"] = schema.get("x-kubernetes-preserve-unknown-fields").is_some().into();
    }
    for (key, child) in schema.as_object_mut().into_iter().flatten() {
        match &**key {
            "properties" => child.as_object_mut().unwrap().values_mut().for_each(close),
            "items" | "additionalProperties" => close(child),
            _ => {}
        }
    }
}

/// The value that starts with `event`, if one does.
fn value<'a>(event: Event<'a>, rest: &mut dyn Iterator<Item = Event<'a>>) -> Option<Value> {
    let mut next = || value(rest.next()?, rest);
    match event {
        Event::Scalar(text, ScalarStyle::Plain, ..) => Some(text.parse().unwrap_or_else(|_| text.into())),
        Event::Scalar(text, ..) => Some(text.into()),
        Event::SequenceStart(..) => Some(std::iter::from_fn(next).collect()),
        Event::MappingStart(..) => {
            let key = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
            Some(std::iter::from_fn(|| Some((key(next()?), next()?))).collect())
        }
        _ => None,
    }
}
