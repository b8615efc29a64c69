//! `k8sgen diff`.

use super::args::{ProjectArgs, UsedByArgs};
use super::diff_report::DiffFormat;
use super::exit::{CommandResult, Exit};
use super::printer::Printer;
use crate::project::diff::{Comparison, PackageDiff, compare};

const EXAMPLES: &str = "\
Exits with 1 if something breaks.

Examples:
  k8sgen diff old/crds new/crds                     Two folders of CRDs
  k8sgen diff kubernetes:1.32 kubernetes:1.33       An upgrade of Kubernetes
  k8sgen diff cluster:prod --used-by stack.json     From the package of k8sgen.toml to a cluster, for one stack
  k8sgen diff --chart helm:./v1 --chart helm:./v2   The values of two charts
  k8sgen diff --base HEAD                           The packages of k8sgen.toml, against the last commit
  k8sgen diff --base origin/main --format markdown  A report for a pull request";

#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "k8sgen diff [OPTIONS] [OLD] NEW\n       k8sgen diff [OPTIONS] --base GIT_REF [SOURCE]...",
    mut_arg("sources", |sources| sources.help("OLD, by default the package of k8sgen.toml, and NEW; with --base, the sources to take for those of k8sgen.toml").long_help(None)),
    mut_arg("out", |out| out.hide(true)),
    mut_arg("languages", |languages| languages.help(format!("A language whose own names matter; repeatable [default: {}]", crate::lang::default().name())))
)]
pub struct Args {
    /// Compare each package with this revision's configuration, sources and lock
    #[arg(long, value_name = "GIT_REF")]
    base: Option<String>,

    #[command(flatten)]
    objects: UsedByArgs,

    #[command(flatten)]
    format: DiffFormat,

    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: &Args, printer: &Printer) -> CommandResult {
    let (request, mut warnings) = (args.project.request(), Vec::new());
    let comparison = compare(args.base.as_deref(), &args.objects.used_by, &request, printer.progress(), &mut warnings);
    printer.diagnostics(&warnings);
    let Comparison { packages, validation } = comparison?;

    for (position, package) in packages.iter().enumerate() {
        if position > 0 && !printer.is_json() {
            printer.line("");
        }
        args.format.print(package, printer);
    }
    let of_changes = if packages.iter().any(PackageDiff::breaks) { Exit::Negative } else { Exit::Done };
    Ok(validation.map_or(Exit::Done, |report| args.format.print_validation(&report, printer)).max(of_changes))
}
