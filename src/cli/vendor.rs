//! `k8sgen vendor`.

use std::path::PathBuf;

use super::args::{ChartArgs, PathArgs};
use super::exit::{CommandResult, Exit};
use super::printer::Printer;
use super::report::print_vendored;
use crate::project::request::{PackageOverrides, ProjectRequest};
use crate::project::vendor::vendor;
use crate::source::Policy;

const EXAMPLES: &str = "\
Examples:
  k8sgen vendor                              Copy the pinned sources to k8sgen-vendor/, where builds find them
  k8sgen vendor cluster:staging --out crds   Copy the CRDs of a cluster to a folder that can be a SOURCE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to copy, with --out; without any, the remote sources of k8sgen.toml
    #[arg(value_name = "SOURCE", requires = "out")]
    sources: Vec<String>,

    /// A `helm:` source of which to copy the files that describe its values, with --out; repeatable
    #[arg(long = "chart", value_name = "SOURCE", requires = "out")]
    typed_charts: Vec<String>,

    /// Write here; builds look only in the default [default: k8sgen-vendor, beside k8sgen.toml]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    paths: PathArgs,

    /// Fail if k8sgen.lock would have to change
    #[arg(long)]
    locked: bool,

    /// Use no network
    #[arg(long)]
    offline: bool,

    /// Overwrite files that k8sgen did not write, that were edited by hand, or that are an SDK
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    charts: ChartArgs,
}

pub fn run(args: &Args, printer: &Printer) -> CommandResult {
    let request = ProjectRequest {
        sources: args.sources.clone(),
        charts: args.typed_charts.clone(),
        chart_options: args.charts.options(),
        overrides: PackageOverrides::default(),
        paths: args.paths.paths(),
        policy: Policy { locked: args.locked, offline: args.offline, ..Policy::default() },
    };
    let vendored = vendor(&request.load()?, args.out.clone(), args.force, printer.progress())?;
    print_vendored(&vendored, printer);
    Ok(Exit::Done)
}
