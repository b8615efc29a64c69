//! Runs the real binary beside its peers and floors, and prints medians and ratios. `docs/performance.md` has the method.

mod builds;
mod chart;
mod go_build;
mod growth;
mod guard;
#[path = "../support/made_up.rs"]
mod made_up;
mod measure;
mod peers;
mod report;
mod saves;
mod sdk;
mod validate;
mod values;
mod watch;
mod workloads;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::report::Report;
use self::workloads::Bench;

#[derive(Parser)]
pub struct Options {
    /// The parts to run [default: all]
    parts: Vec<Part>,

    /// The k8sgen to measure [default: the one that Cargo has built]
    #[arg(long, env = "K8SGEN_BINARY", default_value = env!("CARGO_BIN_EXE_k8sgen"), hide_default_value = true)]
    binary: PathBuf,

    /// Scale the inputs of the growth part, for a quick look
    #[arg(long, value_name = "PERCENT", default_value_t = 100)]
    growth_percent: usize,

    /// The crd2pulumi binary
    #[arg(long, env = "K8SGEN_CRD2PULUMI")]
    crd2pulumi: Option<PathBuf>,

    /// The cdk8s binary, from the npm package cdk8s-cli
    #[arg(long, env = "K8SGEN_CDK8S")]
    cdk8s: Option<PathBuf>,

    /// The kubeconform binary
    #[arg(long, env = "K8SGEN_KUBECONFORM")]
    kubeconform: Option<PathBuf>,

    /// A folder with the charts of the corpus, checked out whole [default: the corpus, which has no templates]
    #[arg(long, env = "K8SGEN_CHARTS")]
    charts: Option<PathBuf>,

    /// Also write the results to this file, as JSON
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/ratios.json"))]
    json: PathBuf,

    /// Draw the comparison with the peers in this file, as SVG
    #[arg(long)]
    chart: Option<PathBuf>,

    /// Cargo passes this flag to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Builds,
    Watch,
    Growth,
    Peers,
    Size,
    Sdk,
    GoBuild,
    Guard,
    Validate,
    Charts,
}

/// Fails if the growth part has a wrong result or misses a target. The other parts depend too much on the machine.
fn main() -> ExitCode {
    let options = Options::parse();
    let (bench, mut report) = (Bench::new(&options.binary), Report::new());
    let parts = [
        (Part::Builds, builds::against_floors as fn(&Bench, &Options, &mut Report)),
        (Part::Watch, watch::latency),
        (Part::Growth, growth::measure_all),
        (Part::Peers, peers::cold_builds),
        (Part::Size, peers::bytes),
        (Part::Sdk, sdk::costs),
        (Part::GoBuild, go_build::costs),
        (Part::Guard, guard::costs),
        (Part::Validate, validate::costs),
        (Part::Charts, values::costs),
    ];
    let mut grows_too_fast = false;
    for (part, run) in parts.iter().filter(|(part, _)| options.parts.is_empty() || options.parts.contains(part)) {
        let misses_before = report.misses();
        run(&bench, &options, &mut report);
        grows_too_fast |= *part == Part::Growth && report.misses() > misses_before;
    }
    std::fs::write(&options.json, serde_json::to_string_pretty(&report).unwrap()).unwrap();
    println!("\nThe same as JSON: {}", options.json.display());
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::draw(&report)).unwrap();
    }
    if grows_too_fast { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
