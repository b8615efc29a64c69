//! `k8sgen validate`.

use std::path::PathBuf;

use super::args::{ChartArgs, PathArgs};
use super::exit::CommandResult;
use super::printer::Printer;
use super::validation_report::print_validation;
use crate::diagnostic::Diagnostic;
use crate::project::request::{PackageOverrides, ProjectRequest};
use crate::project::validate::validate;
use crate::source::Policy;

const EXAMPLES: &str = "\
Exits with 1 if something is invalid.

Examples:
  pulumi preview --json --show-sames | k8sgen validate -   The resources of a program
  k8sgen validate manifests/                               Manifests, against the packages of k8sgen.toml
  k8sgen validate db.yaml --source cluster:prod            One file, against the CRDs of a cluster";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file or a folder of manifests, the JSON of `pulumi preview` or `pulumi stack export`, or `-`
    #[arg(value_name = "PATH", default_value = ".")]
    objects: Vec<PathBuf>,

    /// Where the schemas are, as for `build`; repeatable [default: the packages of k8sgen.toml]
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<String>,

    /// Take the schemas of only this package of k8sgen.toml
    #[arg(long, conflicts_with = "sources")]
    name: Option<String>,

    /// Fail on any warning, such as a kind without a schema
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    paths: PathArgs,

    /// Fail if a source is not pinned in k8sgen.lock
    #[arg(long)]
    locked: bool,

    /// Use no network
    #[arg(long)]
    offline: bool,

    #[command(flatten)]
    charts: ChartArgs,
}

pub fn run(args: &Args, printer: &Printer) -> CommandResult {
    let request = ProjectRequest {
        sources: args.sources.clone(),
        charts: Vec::new(),
        chart_options: args.charts.options(),
        overrides: PackageOverrides { name: args.name.clone(), ..PackageOverrides::default() },
        paths: args.paths.paths(),
        policy: Policy { locked: args.locked, offline: args.offline, ..Policy::default() },
    };
    let mut report = validate(&args.objects, &request, printer.progress())?;
    if args.deny_warnings {
        report.diagnostics = report.diagnostics.into_iter().map(Diagnostic::denied).collect();
    }
    Ok(print_validation(&report, printer))
}
